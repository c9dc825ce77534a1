import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { PROJECT } from "../support/cli.ts";
import { projectRepository, runScript } from "../support/clone.ts";
import { entryFiles, folder, writeFiles } from "../support/files.ts";
import { commitAll, git } from "../support/git.ts";
import { closedPort, guideAgent, serve } from "../support/servers.ts";
import { authority } from "../support/tls.ts";
import { onGitHub, owned } from "./repository.ts";

const WORKFLOWS = join(PROJECT, ".github/workflows");
const workflow = (name: string) => parse(readFileSync(join(WORKFLOWS, name), "utf8"));

/** Runs a job's `run:` steps in order, as the runner would. A step gets the token only if it asks for it. */
async function runJob(file: string, job: string, cwd: string, { GITHUB_TOKEN, ...variables }) {
  let log = "";
  let passed = true;
  for (const step of workflow(file).jobs[job].steps.filter(({ run }) => run)) {
    if (passed === /!success\(\)/.test(step.if ?? "")) continue;
    const outputs = Object.fromEntries(
      readFileSync(variables.GITHUB_OUTPUT, "utf8")
        .split("\n")
        .map((line) => line.split("=")),
    );
    const value = (expression) =>
      ({ token: GITHUB_TOKEN, head_sha: variables.GITHUB_SHA })[/(\w+) }}/.exec(expression)?.[1] ?? ""] ??
      outputs[/outputs\.(\w+)/.exec(expression)?.[1] ?? ""];
    const own = Object.fromEntries(
      Object.entries(step.env ?? {}).map(([name, expression]) => [name, value(expression)]),
    );
    const { status, stdout, stderr } = await runScript(step.run, cwd, {
      GITHUB_TOKEN: undefined,
      ...variables,
      ...own,
    });
    log += stdout + stderr;
    if (status !== 0 && !step["continue-on-error"]) passed = false;
  }
  return { passed, log };
}

/** A pull request by Bob, with the merge commit that GitHub makes of it checked out. */
async function pullRequest(files, base = {}) {
  const root = writeFiles(projectRepository(), base);
  commitAll(root);
  git(root, "switch", "-q", "-c", "topic");
  const sha = commitAll(writeFiles(root, files));
  git(root, "switch", "-q", "--detach", "main");
  git(root, "merge", "-q", "--no-ff", "topic");
  const github = await onGitHub(root);
  const variables = { ...github.variables(github.open("bob", sha)), ...authority().env };
  const read = (name: string) => readFileSync(variables[name], "utf8");
  return { root, github, variables, read };
}

test("Check builds the index, and advises on a new agent's card without a credential or a turn", async () => {
  const agent = await serve(guideAgent(), { tls: true });
  const at = (url: string) => ({ discovery: { card_url: `${url}/.well-known/agent-card.json` } });
  const added = entryFiles(
    owned("tide-watch", "bob", at(agent.url)),
    owned("gone", "bob", at(await closedPort({ tls: true }))),
  );
  const { root, variables, read } = await pullRequest(added, { "roster.config.yaml": "allow_private_hosts: true\n" });
  expect(await runJob("check.yml", "validate", root, { ...variables, ROSTER_AGENT_TOKEN: "unused" })).toMatchObject({
    passed: true,
  });
  expect(JSON.parse(readFileSync(join(root, "public/index.json"), "utf8")).agents).toHaveLength(2);
  expect(read("GITHUB_STEP_SUMMARY")).toMatch(/### Agent cards.*`gone`\*\*\n- ❌.*`tide-watch`\*\*\n- ✅/s);
  expect(agent.seen.map(({ method, headers }) => [method, headers.authorization])).toEqual([["GET", undefined]]);
  expect(read("GITHUB_OUTPUT")).toBe("");
});

test("Check fails on the pull request's own error, with an annotation, and asks for the tests when tooling changes", async () => {
  const { root, variables, read } = await pullRequest({
    ...entryFiles(owned("tide-watch", "bob", { status: "live" })),
    "src/new.ts": "",
  });
  const { passed, log } = await runJob("check.yml", "validate", root, variables);
  expect(passed).toBe(false);
  expect(log).toMatch(/^::error file=registry\/agents\/tide-watch\.yaml,line=\d+,col=9,title=invalid-choice::/m);
  expect(read("GITHUB_OUTPUT")).toBe("tooling=true\n");
  expect(workflow("check.yml").jobs.test.steps.at(-1).run).toBe("bash .ci/run");
});

test("Check passes despite a fault in the base, but not despite a broken configuration", async () => {
  const broken = entryFiles(owned("broken", "alice", { status: "live" }));
  for (const [files, passed] of [
    [entryFiles(owned("tide-watch", "bob")), true],
    [{ "roster.config.yaml": "titel: x\n" }, false],
  ]) {
    const { root, variables } = await pullRequest(files, broken);
    expect(await runJob("check.yml", "validate", root, variables)).toMatchObject({ passed });
  }
});

test("Review runs the default branch's code, not the pull request's, and contacts no agent", async () => {
  const agent = await serve(guideAgent(), { tls: true });
  const files = {
    "package.json": "{}",
    ...entryFiles(owned("tide-watch", "bob", { discovery: { card_url: agent.url } })),
  };
  const { root, github, variables } = await pullRequest(files, { "roster.config.yaml": "allow_private_hosts: true\n" });
  const checkout = folder();
  git(checkout, "clone", "-q", "--single-branch", "-b", "main", root, ".");
  expect(await runJob("reviewed.yml", "signal", checkout, variables)).toMatchObject({ passed: true });
  expect(await runJob("review.yml", "judge", checkout, variables)).toMatchObject({ passed: true });
  expect(github.state.statuses).toMatchObject([{ state: "pending" }]);
  expect(github.state.comments[0].body).toContain("It changes `package.json`, outside the entries.");
  expect(agent.seen).toEqual([]);
  expect(workflow("review.yml").on.workflow_run.workflows).toEqual([
    workflow("check.yml").name,
    workflow("reviewed.yml").name,
  ]);
});

test.each([
  ["the install", () => folder({ "package.json": "{}" }), {}, "package-lock.json"],
  ["Roster", projectRepository, { GITHUB_EVENT_PATH: "gone.json" }, "gone.json"],
])("Review sets an error when %s fails", async (_, checkout, broken, cause) => {
  const { github, variables } = await pullRequest(entryFiles(owned("tide-watch", "bob")));
  expect(await runJob("review.yml", "judge", checkout(), { ...variables, ...broken })).toEqual({
    passed: false,
    log: expect.stringContaining(cause),
  });
  expect(github.state.statuses).toMatchObject([
    { sha: variables.GITHUB_SHA, context: "roster/review", state: "error" },
  ]);
});

test.each([
  [404, true],
  [503, false],
])("Publish builds the index when the published history answers %i", async (status, swept) => {
  const { root, github, variables } = await pullRequest(entryFiles(owned("tide-watch", "bob")));
  const site = await serve(() => new Response("", { status }));
  github.hooks.before = () => Response.json({ html_url: `${site.url}/roster/` });
  expect(await runJob("publish.yml", "build", root, variables)).toMatchObject({ passed: true });
  expect(site.seen[0]).toMatchObject({ url: expect.stringMatching(/^\/roster\/health\.json/) });
  const written = ["index.json", "index.html", "health.json"].map((file) => existsSync(join(root, "public", file)));
  expect(written).toEqual([true, true, swept]);
});

test.each(readdirSync(WORKFLOWS))("%s starts with no permission, filters no path and pins each action", (file) => {
  const { permissions, on, jobs } = workflow(file);
  expect(permissions).toEqual({});
  expect(JSON.stringify(on)).not.toContain("paths");
  const actions = Object.values(jobs).flatMap(({ steps }) => steps.flatMap(({ uses }) => uses ?? []));
  expect(actions.filter((action) => !/^actions\/[\w/-]+@[\da-f]{40}$/.test(action))).toEqual([]);
});
