import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { OPERATOR, startServe } from "./live/support.ts";
import { PROJECT, roster } from "./support/cli.ts";
import { fakeToken, folder } from "./support/files.ts";
import { commitAll, git } from "./support/git.ts";
import { authority } from "./support/tls.ts";

test("an agent goes from running, through review and the catalogue, to an answered call", async () => {
  const token = fakeToken();
  const { cert, key, env: trust } = authority();
  const secrets = folder({ cert, key, "tokens.yaml": `word-counter: ${token}` });
  const agent = spawn(process.execPath, [join(PROJECT, "examples/agent/agent.mjs")], {
    env: { AGENT_TOKEN: token, PORT: "0", TLS_CERT: join(secrets, "cert"), TLS_KEY: join(secrets, "key") },
  });
  onTestFinished(() => void agent.kill());
  const [url] = /https:\S+/.exec(String(await once(agent.stdout, "data")));

  const cwd = folder({ "registry/agents/.keep": "", "roster.config.yaml": "allow_private_hosts: true\n" });
  commitAll(cwd);
  let printed = "";
  const run = async (line: string, env = {}) => {
    const { status, stdout, stderr } = await roster([...line.split(" "), "--json"], { cwd, env: { ...trust, ...env } });
    printed += stdout + stderr;
    expect([line, status, stderr]).toEqual([line, 0, ""]);
    return JSON.parse(stdout);
  };

  git(cwd, "switch", "-c", "add");
  expect(await run(`new --from-card ${url} --owner Lab --github alice`)).toMatchObject({ id: "word-counter" });
  expect(await run("probe word-counter", { ROSTER_AGENT_TOKEN: token })).toMatchObject({ verdict: "conforms" });
  git(cwd, "add", "registry");
  git(cwd, "commit", "-m", "Add word-counter");
  expect(await run("review --base main --author alice")).toMatchObject({
    verdict: "pass",
    changes: [{ id: "word-counter", kind: "added" }],
  });
  git(cwd, "switch", "main");
  git(cwd, "merge", "--no-ff", "--no-edit", "add");

  await run("health");
  await run("site");
  const page = readFileSync(join(cwd, "public/agents/word-counter.html"), "utf8");
  expect(page).toContain("Counts the words in a message.");
  expect(page).toContain("Up, asks for auth");

  const profile = join(folder({ "lab.yaml": "profile_id: lab\nagents: {word-counter: advise}" }), "lab.yaml");
  const server = await startServe(cwd, { args: ["--index", "public/index.json", "--profile", profile], env: trust });
  expect((await server.list()).unavailable["word-counter"]).toMatch(/needs a credential/);
  const sync = `sync --trinity-url ${server.url} --tokens-file ${join(secrets, "tokens.yaml")} --probe`;
  expect((await run(sync, { TRINITY_OPERATOR_TOKEN: OPERATOR })).results).toMatchObject([{ activate: true }]);

  const { json: envelope } = await server.invoke("word-counter", { text: "one two three" });
  expect(envelope.payload.text).toBe("I count 3 words.");
  await server.stop();
  expect(printed + page + server.output.stderr).not.toContain(token);
});
