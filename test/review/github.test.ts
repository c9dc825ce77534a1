import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { roster } from "../support/cli.ts";
import { entryFiles, fakeToken } from "../support/files.ts";
import { git } from "../support/git.ts";
import { BOT } from "../support/github.ts";
import { onGitHub, owned, pathOf, repository } from "./repository.ts";

const repointed = entryFiles(owned("xrf", "alice", { discovery: { card_url: "https://elsewhere.example.org/" } }));
const review = (login: string, state: string, commit_id: string) => ({ user: { login }, state, commit_id });
const writes = ({ seen }) =>
  seen.filter(({ method }) => method !== "GET").map(({ method, url }) => `${method} ${url.split("/")[4]}`);

/** A fork's pull request, with one commit for each set of files. */
async function opened(author: string, ...commits) {
  const repo = repository();
  const sha = commits.map(repo.commit).at(-1);
  const github = await onGitHub(repo.root);
  return { repo, github, sha, pull: github.open(author, sha) };
}

test("a fork's pull request is found without help from the event, and is shown as it is locally", async () => {
  const { repo, github, pull, sha } = await opened("bob", repointed);
  const { status, comment } = await github.run(pull);
  expect(status).toBe(0);
  expect(github.state.statuses).toEqual([
    {
      sha,
      context: "roster/review",
      state: "pending",
      description: "#1: Valid, and needs approval",
      target_url: "https://github.example.org/lab/roster/actions/runs/7",
    },
  ]);
  expect(github.seen.map(({ url }) => url)).toContainEqual(expect.stringContaining("head=bob%3Atopic"));
  const local = await roster(["review", "--base", "main", "--author", "bob", "--markdown"], { cwd: repo.root });
  expect(comment).toBe(`<!-- roster-review -->\n${local.stdout.trim()}`);
  expect(comment).toContain("**Next:** Ask `alice` or someone with write access to approve the latest commit.");
});

describe("approval", () => {
  const old = "0".repeat(40);
  test.each([
    ["by the owner", (sha) => [review("Alice", "APPROVED", sha)], "success"],
    ["by someone with write access", (sha) => [review("admin", "APPROVED", sha)], "success"],
    [
      "followed by a plain comment",
      (sha) => [review("alice", "APPROVED", sha), review("alice", "COMMENTED", sha)],
      "success",
    ],
    [
      "on the second page",
      (sha) => [...Array(120).fill(review("carol", "COMMENTED", sha)), review("alice", "APPROVED", sha)],
      "success",
    ],
    ["by a stranger", (sha) => [review("carol", "APPROVED", sha), review("helper[bot]", "APPROVED", sha)], "pending"],
    ["of an older commit", () => [review("alice", "APPROVED", old)], "pending"],
    ["taken back", (sha) => [review("alice", "APPROVED", sha), review("alice", "CHANGES_REQUESTED", sha)], "pending"],
    ["dismissed", (sha) => [review("alice", "APPROVED", sha), review("alice", "DISMISSED", sha)], "pending"],
  ])("%s", async (_, reviews, state) => {
    const { github, pull, sha } = await opened("bob", repointed);
    github.state.permissions.admin = "write";
    pull.reviews = reviews(sha);
    expect((await github.run(pull)).state).toBe(state);
  });

  test("an owner cannot approve tooling, and an author with write access needs nobody", async () => {
    const { github, pull, sha } = await opened("bob", { ...repointed, ".github/workflows/check.yml": "on: push\n" });
    pull.reviews = [review("alice", "APPROVED", sha)];
    expect((await github.run(pull)).state).toBe("pending");
    github.state.permissions.bob = "admin";
    expect((await github.run(pull)).state).toBe("success");
  });

  test("a file that GitHub calls renamed needs the owner of its old name", async () => {
    const { github, pull } = await opened("bob", {
      [pathOf("xrf")]: null,
      ...entryFiles({ ...owned("xrf", "bob"), id: "mine" }),
    });
    expect((await github.run(pull)).comment).toContain("It renames `xrf`, which `bob` does not maintain.");
  });
});

describe("the comment", () => {
  test("ours is edited on whatever page it is, a quoted marker is left alone, and no change means no write", async () => {
    const { github, pull } = await opened("bob", repointed);
    for (let id = 1; id <= 140; id++) {
      github.state.comments.push({
        id,
        issue: 1,
        user: { login: id === 130 ? BOT : "carol" },
        body: id === 5 || id === 130 ? "<!-- roster-review -->\nold" : "Hello",
      });
    }
    await github.run(pull);
    expect(github.state.comments.filter(({ body }) => body.includes("needs approval")).map(({ id }) => id)).toEqual([
      130,
    ]);
    await github.run(pull);
    expect(writes(github)).toEqual(["POST statuses", "PATCH issues", "POST statuses"]);
  });

  test("when it is forbidden, the check still passes and the report is in the job's summary", async () => {
    const { github, pull } = await opened("alice", repointed);
    github.hooks.before = ({ method, url }) =>
      method === "POST" && url.endsWith("/comments")
        ? Response.json({ message: "Resource not accessible" }, { status: 403 })
        : undefined;
    const { status, state, summary } = await github.run(pull);
    expect({ status, state }).toEqual({ status: 0, state: "success" });
    expect(readFileSync(summary, "utf8")).toContain("+ discovery.card_url: https://elsewhere.example.org/");
  });

  test("300 files with five errors each give one comment with true totals", async () => {
    const wrong = { type: "🔥", protocol: "🔥", status: "🔥", added: "🔥", color: "🔥" };
    const { github, pull } = await opened(
      "bob",
      entryFiles(...Array.from({ length: 300 }, (_, n) => owned(`agent-${n}`, "bob", wrong))),
    );
    const { state, comment = "" } = await github.run(pull);
    expect(state).toBe("failure");
    expect(Buffer.byteLength(comment)).toBeLessThan(65_536);
    expect(comment).toContain("Fails: 1,500 errors to fix");
    expect(comment).toContain("Changes: 300 entries");
    const shown = comment.match(/^- ❌/gm)?.length ?? 0;
    expect(comment).toContain(`… and ${1500 - shown} more.`);
    expect(comment.match(/^```diff$/gm)).toHaveLength(comment.match(/^```$/gm)?.length ?? -1);
  });

  test("a credential that a later commit removed is reported, and not repeated", async () => {
    const token = fakeToken();
    const padding = Object.fromEntries(Array.from({ length: 120 }, (_, n) => [`docs/${n}.md`, `${n}`]));
    const { github, pull } = await opened(
      "alice",
      { ...padding, ...entryFiles(owned("xrf", "alice", { owner: `token=${token}` })) },
      repointed,
    );
    const { state, comment } = await github.run(pull);
    expect(state).toBe("failure");
    expect(comment).toMatch(/Revoke the credential first.*changed later/s);
    expect(comment).not.toContain(token.slice(0, 12));
  });
});

describe("files as data", () => {
  test("a link is a link, whether GitHub sends its target or not, and a large file is not fetched", async () => {
    const repo = repository();
    symlinkSync("xrf.yaml", join(repo.root, pathOf("inside")));
    symlinkSync("nowhere", join(repo.root, pathOf("outside")));
    const sha = repo.commit({ [pathOf("huge")]: "#".repeat(2 ** 21) });
    const github = await onGitHub(repo.root);
    const { comment } = await github.run(github.open("bob", sha));
    expect(comment?.match(/\((?:not-a-file|too-large)\)/g)).toEqual(["(too-large)", "(not-a-file)", "(not-a-file)"]);
  });

  test("the calls for one file do not grow with the registry", async () => {
    const counts = [];
    for (const size of [0, 300]) {
      const repo = repository(entryFiles(...Array.from({ length: size }, (_, n) => owned(`agent-${n}`, "carol"))));
      const github = await onGitHub(repo.root);
      await github.run(github.open("alice", repo.commit(repointed)));
      counts.push(github.seen.length);
    }
    expect(counts).toEqual([11, 11]);
  });
});

describe("which pull requests are judged", () => {
  test.each([
    ["a closed one", { state: "closed" }],
    ["one into another branch", { base: "topic" }],
  ])("not %s", async (_, fields) => {
    const { github, pull } = await opened("alice", repointed);
    expect((await github.run(Object.assign(pull, fields))).status).toBe(0);
    expect(writes(github)).toEqual([]);
  });

  test("two with one head commit get the worse verdict, on whatever page the other is", async () => {
    const { repo, github, pull, sha } = await opened("alice", repointed);
    const other = repo.commit({ "README.md": "" });
    for (let n = 0; n < 110; n++) github.open("carol", other);
    github.open("bob", sha);
    const { state, comment } = await github.run(pull);
    expect(state).toBe("pending");
    expect(comment).toContain("Held back by #112");
  });

  test("a head that moves mid-run gets no verdict", async () => {
    const { repo, github, pull } = await opened("bob", repointed);
    const harmless = repo.commit(entryFiles(owned("xrf", "alice"), owned("tide-watch", "bob")));
    github.hooks.before = ({ url }) =>
      void (url.includes("/files") && Object.assign(pull, { sha: harmless, updated: 1 }));
    expect((await github.run(pull)).status).toBe(0);
    expect(writes(github)).toEqual([]);
  });

  test("a head that moves away and back is read again", async () => {
    const own = entryFiles(owned("tide-watch", "bob"));
    const { repo, github, pull, sha } = await opened("bob", { ...repointed, ...own });
    git(repo.root, "switch", "-q", "-c", "harmless", "main");
    const harmless = repo.commit(entryFiles(owned("tide-watch", "bob"), owned("wave-watch", "bob")));
    github.hooks.before = ({ url }) => {
      if (url.includes("/files") && pull.updated === 0) Object.assign(pull, { sha: harmless, updated: 1 });
      if (url.includes("/contents") && pull.updated === 1) Object.assign(pull, { sha, updated: 2 });
      return undefined;
    };
    expect((await github.run(pull)).state).toBe("pending");
  });
});

describe("when it cannot judge, the status is an error", () => {
  const limited = (headers) =>
    Response.json({ message: "You have exceeded a secondary rate limit" }, { status: 403, headers });

  test("a list of files that is cut off", async () => {
    const { github, pull } = await opened("alice", { ...repointed, ...entryFiles(owned("tide-watch", "alice")) });
    github.state.fileLimit = 1;
    expect(await github.run(pull)).toMatchObject({
      status: 2,
      state: "error",
      comment: expect.stringContaining("only 1 of its 2 files"),
    });
  });

  test.each(["/pulls?", "/files", "/reviews", "/permission", "/contents"])("a spent quota at %s", async (part) => {
    const { github, pull } = await opened("alice", repointed);
    const headers = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": String(Math.floor(Date.now() / 1000) + 3000) };
    github.hooks.before = ({ url }) =>
      url.includes(part) ? Response.json({ message: "API rate limit exceeded" }, { status: 403, headers }) : undefined;
    expect(await github.run(pull)).toMatchObject({ status: 2, state: "error" });
  });

  test("but a short rate limit is waited out", async () => {
    const { github, pull } = await opened("alice", repointed);
    const refusals = [limited({ "retry-after": "1" })];
    github.hooks.before = ({ url }) => (url.includes("/files") ? refusals.pop() : undefined);
    expect((await github.run(pull)).state).toBe("success");
    expect(refusals).toEqual([]);
  });
});
