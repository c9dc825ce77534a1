import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { roster } from "../support/cli.ts";
import { agent, entryFiles, folder, writeFiles } from "../support/files.ts";
import { commitAll, git } from "../support/git.ts";
import { fakeGitHub, runEvent } from "../support/github.ts";
import { departures } from "../support/github-description.ts";
import { serve } from "../support/servers.ts";

export const owned = (id: string, login: string, fields = {}) =>
  agent(id, { maintainers: [{ github: login }], description: `About ${id}.`, ...fields });

export const pathOf = (id: string) => `registry/agents/${id}.yaml`;

/** A repository on a branch off `main`, which lists Alice's `super-ray` and `xrf` after `history`. A null deletes a file. */
export function repository(...history: Record<string, string | null>[]) {
  const root = folder({
    ...entryFiles(owned("super-ray", "alice"), owned("xrf", "alice")),
    "README.md": "A directory.\n",
  });
  const edit = (files) => {
    for (const [file, content] of Object.entries(files)) {
      if (content === null) rmSync(join(root, file));
      else writeFiles(root, { [file]: content as string });
    }
  };
  const commit = (files = {}) => {
    edit(files);
    return commitAll(root);
  };
  for (const files of [{}, ...history]) commit(files);
  git(root, "switch", "-q", "-c", "topic");
  const review = async (author?: string) => {
    const { status, stdout, stderr } = await roster(
      ["review", "--base", "main", "--json", ...(author ? ["--author", author] : [])],
      { cwd: root },
    );
    expect(stderr).toBe("");
    return { status, stdout, ...JSON.parse(stdout) };
  };
  return { root, edit, commit, review };
}

/** GitHub for a repository. `hooks.before` may answer a request itself, or change the state under way. */
export async function onGitHub(root: string) {
  const github = fakeGitHub(root);
  const hooks = { before: (_request: Request): Response | undefined => undefined };
  const faults: string[] = [];
  onTestFinished(() => expect(faults).toEqual([]));
  const server = await serve(async (request) => {
    const early = hooks.before(request);
    if (early) return early;
    const copy = request.clone();
    const response = await github.fetch(request);
    faults.push(...(await departures(copy, response.clone())));
    return response;
  });
  const variables = (pull) => {
    const runner = folder({ "event.json": JSON.stringify(runEvent(pull)), "summary.md": "", "output.txt": "" });
    return {
      GITHUB_TOKEN: "workflow-token",
      GITHUB_API_URL: server.url,
      GITHUB_SERVER_URL: "https://github.example.org",
      GITHUB_REPOSITORY: "lab/roster",
      GITHUB_SHA: pull.sha,
      GITHUB_RUN_ID: "7",
      GITHUB_EVENT_PATH: join(runner, "event.json"),
      GITHUB_STEP_SUMMARY: join(runner, "summary.md"),
      GITHUB_OUTPUT: join(runner, "output.txt"),
    };
  };
  /** Runs the trusted workflow's command on a checkout of the default branch. */
  const run = async (pull) => {
    const checkout = folder();
    git(checkout, "clone", "-q", "--single-branch", "-b", "main", root, ".");
    const env = variables(pull);
    const result = await roster(["review-pr"], { cwd: checkout, env });
    const comment = github.state.comments.findLast(
      ({ issue, user }) => issue === pull.number && user.login.endsWith("[bot]"),
    )?.body;
    return { ...result, state: github.state.statuses.at(-1)?.state, comment, summary: env.GITHUB_STEP_SUMMARY };
  };
  return { ...github, hooks, seen: server.seen, variables, run };
}
