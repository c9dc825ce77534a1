import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { roster } from "../support/cli.ts";
import { entryFiles, fakeToken, folder, skill } from "../support/files.ts";
import { commitAll, git } from "../support/git.ts";
import { owned, pathOf, repository } from "./repository.ts";

const elsewhere = { card_url: "https://elsewhere.example.org/card.json" };
const renamed = (from: string, to: string) => ({
  [pathOf(from)]: null,
  ...entryFiles({ ...owned(from, "alice"), id: to }),
});

describe("who may change what", () => {
  test.each([
    [
      "an owner edits their entry, in another letter case",
      "ALICE",
      entryFiles(owned("xrf", "alice", { discovery: elsewhere })),
      "pass",
    ],
    [
      "an owner deprecates their entry",
      "alice",
      entryFiles(owned("xrf", "alice", { status: "deprecated", discovery: { card_url: "https://a.lab.org/" } })),
      "pass",
    ],
    ["an owner removes their entry", "alice", { [pathOf("xrf")]: null }, "pass"],
    ["an owner renames their entry by one letter", "alice", renamed("super-ray", "super-rays"), "pass"],
    ["an owner drops a hyphen from their id", "alice", renamed("super-ray", "superray"), "pass"],
    ["an owner hands their entry over", "alice", entryFiles(owned("xrf", "bob")), "pass"],
    [
      "an owner makes their entry trinity-local",
      "alice",
      entryFiles(owned("xrf", "alice", { type: "trinity-local" })),
      "needs-approval",
    ],
    ["an outsider edits a word", "bob", entryFiles(owned("xrf", "alice", { name: "Other" })), "needs-approval"],
    ["an outsider removes an entry", "bob", { [pathOf("xrf")]: null }, "needs-approval"],
    ["an outsider renames an entry", "bob", renamed("xrf", "fluorescence"), "needs-approval"],
    [
      "an outsider moves an entry to .yml as their own",
      "bob",
      { [pathOf("xrf")]: null, "registry/agents/xrf.yml": stringify(owned("xrf", "bob")) },
      "needs-approval",
    ],
    [
      "an outsider hides an entry behind an underscore",
      "bob",
      { [pathOf("xrf")]: null, [pathOf("_xrf")]: "" },
      "needs-approval",
    ],
    ["a new entry lists its author", "bob", entryFiles(owned("tide-watch", "Bob")), "pass"],
    ["a new skill lists its author", "alice", entryFiles(skill()), "pass"],
    ["a new entry omits its author", "bob", entryFiles(owned("tide-watch", "carol")), "needs-approval"],
    [
      "a new entry is trinity-local",
      "bob",
      entryFiles(owned("tide-watch", "bob", { type: "trinity-local" })),
      "needs-approval",
    ],
    ["a new id differs only by a hyphen", "bob", entryFiles(owned("superray", "bob")), "fail"],
    ["a new id is one edit from another owner's", "bob", entryFiles(owned("super-rav", "bob")), "needs-approval"],
    ["a new id swaps two letters of another owner's", "bob", entryFiles(owned("super-rya", "bob")), "needs-approval"],
    ["a new id is one edit from the author's own", "alice", entryFiles(owned("super-rav", "alice")), "pass"],
    ["a short new id is one edit from another", "bob", entryFiles(owned("xrd", "bob")), "pass"],
    ["tooling changes", "alice", { "package.json": "{}" }, "needs-approval"],
    ["a README is named like an entry", "bob", { [pathOf("README.old")]: "anything" }, "fail"],
    ["a template changes", "alice", { "registry/agents/_TEMPLATE.yaml": "id: x\n" }, "needs-approval"],
    [
      "a descriptor is in the wrong folder",
      "bob",
      { "agents/beam-bot.yaml": stringify(owned("beam-bot", "bob")) },
      "fail",
    ],
    ["a descriptor is at the root", "bob", { "beam-bot.yaml": stringify(owned("beam-bot", "bob")) }, "fail"],
  ])("%s", async (_, author, files, verdict) => {
    const { edit, review } = repository();
    edit(files);
    expect(await review(author)).toMatchObject({ verdict, status: verdict === "pass" ? 0 : 1 });
  });

  test("adding oneself to the maintainers grants nothing, and both changes are shown", async () => {
    const { commit, review } = repository();
    const maintainers = [{ github: "alice" }, { github: "bob" }];
    commit(entryFiles(owned("xrf", "alice", { discovery: elsewhere, maintainers })));
    const { verdict, changes, needs } = await review("bob");
    expect(verdict).toBe("needs-approval");
    expect(needs).toMatchObject([{ maintainers: ["alice"] }]);
    expect(changes).toMatchObject([{ id: "xrf", kind: "changed", risk: "sensitive" }]);
    expect(changes[0].fields).toEqual([
      { path: "maintainers", before: [{ github: "alice" }], after: maintainers },
      { path: "discovery.card_url", before: "https://xrf.example.org/card.json", after: elsewhere.card_url },
    ]);
    expect((await review()).verdict).toBe("pass");
  });

  test.each(["old-timer", "oldtimer"])("%s retakes an id that was listed before", async (id) => {
    const { edit, review } = repository(entryFiles(owned("old-timer", "alice")), { [pathOf("old-timer")]: null });
    edit(entryFiles(owned(id, "bob")));
    expect((await review("bob")).needs).toMatchObject([
      { reason: expect.stringContaining("listed before"), maintainers: [] },
    ]);
  });

  test("the owner of a trinity-local agent may rename it, but not to a reserved id", async () => {
    const local = owned("helper", "alice", { type: "trinity-local" });
    for (const [id, verdict] of [
      ["assistant", "pass"],
      ["everyone", "needs-approval"],
    ]) {
      const { edit, review } = repository(entryFiles(local));
      edit({ [pathOf("helper")]: null, ...entryFiles({ ...local, id }) });
      expect((await review("alice")).verdict).toBe(verdict);
    }
  });

  test("rights and configuration are those of the base's tip, not of the branch", async () => {
    const { root, commit, review } = repository();
    git(root, "switch", "-q", "main");
    commit(entryFiles(owned("xrf", "carol")));
    git(root, "switch", "-q", "topic");
    commit(entryFiles(owned("xrf", "alice", { name: "Mine" })));
    expect((await review("alice")).needs).toMatchObject([{ maintainers: ["carol"] }]);
    commit({
      "roster.config.yaml": "allow_private_hosts: true\n",
      ...entryFiles(owned("inner", "alice", { homepage: "https://wiki.internal/" })),
    });
    expect((await review("alice")).findings).toMatchObject([{ rule: "private-host" }]);
  });
});

describe("the merged result", () => {
  test("a rename and a routine edit are told apart from additions and removals", async () => {
    const { edit, review } = repository();
    edit({ ...renamed("xrf", "fluorescence"), ...entryFiles(owned("super-ray", "alice", { name: "New" })) });
    expect((await review("alice")).changes).toMatchObject([
      {
        id: "super-ray",
        kind: "changed",
        risk: "routine",
        fields: [{ path: "name", before: "Tide Watch", after: "New" }],
      },
      { id: "fluorescence", kind: "renamed", risk: "routine", from: pathOf("xrf"), fields: [{ path: "id" }] },
    ]);
  });

  test("a clash with an unchanged entry is the new file's fault, even if it claims to be older", async () => {
    const gateway = { discovery: { endpoint: "https://gateway.example.org/" } };
    const { edit, review } = repository(entryFiles(owned("zebra", "alice", gateway)));
    edit(entryFiles(owned("aardvark", "bob", { ...gateway, added: "2001-01" })));
    expect(await review("bob")).toMatchObject({
      verdict: "pass",
      findings: [{ file: pathOf("aardvark"), rule: "shared-endpoint" }],
    });
  });

  test("what the base gained since the branch began is checked against, and is no change of the branch's", async () => {
    const { root, commit, review } = repository();
    git(root, "switch", "-q", "main");
    commit(entryFiles(owned("tide-watch", "alice")));
    git(root, "switch", "-q", "topic");
    commit(entryFiles(owned("tidewatch", "bob")));
    expect(await review("bob")).toMatchObject({
      verdict: "fail",
      changes: [{ id: "tidewatch" }],
      findings: [{ rule: "similar-id" }],
    });
  });

  test("a fault that the base already had is shown and does not count", async () => {
    const { edit, review } = repository(entryFiles(owned("broken", "alice", { status: "live" })));
    edit(entryFiles(owned("tide-watch", "bob")));
    expect(await review("bob")).toMatchObject({
      verdict: "pass",
      findings: [{ file: pathOf("broken"), preexisting: true }],
    });
  });

  test.each([
    ["reserves a listed id", "allow_private_hosts: true\nreserved_ids: [xrf]\n", "xrf", "reserved-id"],
    ["is deleted while an entry needs it", null, "inner", "private-host"],
  ])("a configuration that %s fails", async (_, config, id, rule) => {
    const { edit, review } = repository({
      "roster.config.yaml": "allow_private_hosts: true\n",
      ...entryFiles(owned("inner", "alice", { homepage: "https://wiki.internal/" })),
    });
    edit({ "roster.config.yaml": config });
    expect(await review()).toMatchObject({ verdict: "fail", findings: [{ file: pathOf(id), rule }] });
  });

  test("long lists do not push a changed address out of the comment", async () => {
    const { root, edit } = repository();
    const maintainers = Array.from({ length: 60 }, (_, n) => ({ github: `friend-${n}` }));
    const skills = maintainers.slice(0, 15).map(({ github }) => ({ id: github, description: "🌊".repeat(600) }));
    edit(entryFiles(owned("xrf", "alice", { maintainers, skills, discovery: elsewhere })));
    const { stdout } = await roster(["review", "--base", "main", "--markdown"], { cwd: root });
    expect(stdout).toContain(`+ discovery.card_url: ${elsewhere.card_url}`);
    expect(stdout).toContain("+ maintainers: … and 50 more");
  });

  test("a link is reported and not followed", async () => {
    const { root, review } = repository();
    symlinkSync("xrf.yaml", join(root, pathOf("linked")));
    expect((await review("bob")).findings).toMatchObject([{ file: pathOf("linked"), rule: "not-a-file" }]);
  });

  test("two branches that add neighbours merge without conflict, and the index has both", async () => {
    const { root, commit } = repository({ ".gitignore": "public/\n" });
    for (const id of ["alpha", "alpine"]) {
      git(root, "switch", "-q", "-c", id, "main");
      commit(entryFiles(owned(id, "bob")));
      await roster(["index"], { cwd: root });
      commit();
    }
    git(root, "merge", "-q", "alpha");
    expect((await roster(["index"], { cwd: root })).stdout).toContain("4 agents");
  });

  test("the root may be a folder of the repository", async () => {
    const top = folder({ "hub/registry/agents/xrf.yaml": stringify(owned("xrf", "alice")), "other.txt": "" });
    commitAll(top);
    git(top, "rm", "-q", "other.txt");
    git(top, "mv", "hub/registry/agents/xrf.yaml", "hub/registry/agents/xrf.yml");
    const { stdout } = await roster([
      "review",
      "--base",
      "HEAD",
      "--author",
      "alice",
      "--json",
      "--root",
      join(top, "hub"),
    ]);
    expect(JSON.parse(stdout)).toMatchObject({
      changes: [{ id: "xrf", kind: "renamed" }],
      otherFiles: ["../other.txt"],
      findings: [],
    });
  });
});

describe("credentials", () => {
  const token = fakeToken();
  const leaky = entryFiles(owned("xrf", "alice", { description: `Call it with token: ${token}` }));

  test("one that a later commit removed is still reported, once, and never shown", async () => {
    const { commit, review } = repository();
    const first = commit(leaky);
    commit({ [pathOf("xrf")]: `${leaky[pathOf("xrf")]}# more\n` });
    commit(entryFiles(owned("xrf", "alice")));
    const { verdict, findings, stdout } = await review("alice");
    expect({ verdict, findings }).toMatchObject({ verdict: "fail", findings: [{ rule: "secret", commit: first }] });
    expect(stdout).not.toContain(token.slice(0, 12));
  });

  test("one that is still there is one finding, and is in no before or after", async () => {
    const { commit, review } = repository();
    commit(leaky);
    const { findings, changes } = await review("alice");
    expect(findings).toHaveLength(1);
    expect(changes[0].fields).toEqual([{ path: "description", before: "About xrf.", after: "[hidden]" }]);
  });

  test("one that only lost the word before it is still reported, and never shown", async () => {
    const { commit, review } = repository();
    commit(leaky);
    commit(entryFiles(owned("xrf", "alice", { description: `Call it with ${token}` })));
    const { verdict, stdout } = await review("alice");
    expect(verdict).toBe("fail");
    expect(stdout).not.toContain(token.slice(0, 12));
  });

  test("one in a file that was then renamed is one finding", async () => {
    const { commit, review } = repository();
    commit(leaky);
    commit({ [pathOf("xrf")]: null, "registry/agents/xrf.yml": leaky[pathOf("xrf")] });
    expect((await review("alice")).findings).toMatchObject([{ file: "registry/agents/xrf.yml", rule: "secret" }]);
  });

  test.each(["_TEMPLATE.yaml", ".env"])("one in %s is reported, though validation passes over it", async (name) => {
    const { commit, review } = repository();
    commit({ [`registry/agents/${name}`]: leaky[pathOf("xrf")] });
    const { verdict, findings, stdout } = await review();
    expect({ verdict, findings }).toMatchObject({ verdict: "fail", findings: [{ rule: "secret" }] });
    expect(stdout).not.toContain(token.slice(0, 12));
  });

  test.each([
    [{ auth: { scheme: "bearer", token: "" } }, "pass"],
    [{ auth: { scheme: "bearer", token: "$LAB_TOKEN" } }, "pass"],
    [{ credentials: "ask the team" }, "pass"],
    [{ homepage: "https://alice@code.lab.org/xrf" }, "pass"],
    [{ auth: { scheme: "bearer", password: "hunter2" } }, "fail"],
  ])("after %j is taken out again, the verdict is %s", async (fields, verdict) => {
    const { commit, review } = repository();
    commit(entryFiles(owned("xrf", "alice", fields)));
    commit(entryFiles(owned("xrf", "alice", { name: "New" })));
    expect((await review("alice")).verdict).toBe(verdict);
  });

  test("taking one out of the base passes, and does not repeat it", async () => {
    const { commit, review } = repository(leaky);
    commit({ [pathOf("xrf")]: `${leaky[pathOf("xrf")]}# more\n` });
    commit(entryFiles(owned("xrf", "alice")));
    const { verdict, stdout } = await review("alice");
    expect(verdict).toBe("pass");
    expect(stdout).not.toContain(token.slice(0, 12));
  });
});

test.each([
  ["an unknown base", () => repository().root, "nowhere", "git knows no commit called nowhere"],
  ["a base that looks like an option", () => repository().root, "--all", "git knows no commit"],
  ["no repository", () => folder(entryFiles(owned("xrf", "alice"))), "main", "not a git repository"],
])("%s is an error of usage", async (_, makeRoot, base, said) => {
  const { status, stderr } = await roster(["review", `--base=${base}`], { cwd: makeRoot() });
  expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining(said) });
});
