import { existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { exec, roster } from "../support/cli.ts";
import { agent, entryFiles, fakeToken, folder, writeFiles } from "../support/files.ts";
import { closedPort, serve } from "../support/servers.ts";

const OPERATOR = fakeToken(32, "operator");
const TOKEN = "plain-words-that-no-scanner-knows";

// Sync never contacts an agent, and neither does the stand-in.
const at = (id, port = 1, fields = {}) =>
  agent(id, { discovery: { card_url: `https://127.0.0.1:${port}/${id}.json` }, ...fields });

/** A directory, a tokens file and a stand-in for Trinity that records what it is sent. */
async function setUp(entries, { tokens = `ebb: ${TOKEN}`, respond = (..._): Response | undefined => undefined } = {}) {
  const cwd = folder({
    ...entryFiles(...entries),
    "roster.config.yaml": "allow_private_hosts: true",
    "tokens.yaml": tokens,
  });
  const calls = [];
  const server = await serve(async (request) => {
    const call = {
      line: `${request.method} ${new URL(request.url).pathname}`,
      body: await request.json().catch(() => undefined),
    };
    calls.push(call);
    if (request.headers.get("authorization") !== `Bearer ${OPERATOR}`) return new Response("", { status: 401 });
    return respond(call) ?? Response.json({ ok: true }, { status: 201 });
  });
  const sync = async (args = [], env = {}) => {
    calls.length = 0;
    const flags = ["--trinity-url", `${server.url}/`, "--tokens-file", "tokens.yaml", ...args];
    const result = await roster(["sync", ...flags], { cwd, env: { TRINITY_OPERATOR_TOKEN: OPERATOR, ...env } });
    for (const secret of [TOKEN, OPERATOR]) expect(result.stdout + result.stderr).not.toContain(secret.slice(0, 14));
    return result;
  };
  return { cwd, calls, sync };
}

test("each agent is sent as the operator API expects, and each of the rest gets a word", async () => {
  const keyed = {
    protocol: "rest",
    discovery: { endpoint: "https://127.0.0.1:2/ask" },
    auth: { scheme: "api_key", header: "X-Key" },
    icon: "🌊",
  };
  const entries = [
    at("ebb", 1, keyed),
    at("flow"),
    at("open", 1, { auth: { scheme: "none" } }),
    at("old", 1, { status: "deprecated" }),
    agent("soon"),
  ];
  const { sync, calls } = await setUp(entries, {
    tokens: `ebb: ${TOKEN}\nopen: ${TOKEN}\nflow: null\nflwo: x\n${TOKEN}: swapped`,
  });
  const { status, stdout } = await sync();
  expect(status).toBe(0);
  expect(calls.find(({ body }) => body.id === "ebb")).toEqual({
    line: "POST /api/external-agents",
    body: {
      ...{
        id: "ebb",
        name: "Tide Watch",
        protocol: "rest",
        domains: ["oceans"],
        description: "Forecasts tides for a harbour.",
      },
      ...{
        icon: "🌊",
        color: "",
        auth_scheme: "api_key",
        auth_header: "X-Key",
        endpoint: "https://127.0.0.1:2/ask",
        auth_token: TOKEN,
      },
    },
  });
  expect(Object.fromEntries(calls.map(({ body }) => [body.id, "auth_token" in body]))).toEqual({
    ebb: true,
    flow: false,
    open: false,
  });
  for (const words of [
    /flow .*no token/,
    /old .*deprecated, but may still be live/,
    /soon .*not real yet/,
    /2 keys .*Did you mean flow/,
  ]) {
    expect(stdout).toMatch(words);
  }
});

test("a dry run needs no operator, shows the bodies, and neither sends nor writes", async () => {
  const { sync, calls, cwd } = await setUp([at("ebb")]);
  const { status, stdout } = await sync(["--dry-run", "--probe", "--prune"], { TRINITY_OPERATOR_TOKEN: "" });
  expect([status, calls, existsSync(join(cwd, ".roster"))]).toEqual([0, [], false]);
  expect(stdout).toContain('"auth_token":"[hidden]"');
});

test("nothing is sent from an invalid registry", async () => {
  const { sync, calls } = await setUp([at("ebb"), at("flow", 2, { added: "soon" })]);
  expect([(await sync(["--only", "ebb"])).status, calls]).toEqual([1, []]);
});

test("--only and --status choose, and an agent that was named but not sent is no success", async () => {
  const { sync, calls } = await setUp([at("ebb"), at("flow", 1, { status: "active" })]);
  for (const flags of [
    ["--only", "flow"],
    ["--status", "active"],
  ]) {
    expect([(await sync(flags)).status, calls.map(({ body }) => body.id)]).toEqual([0, ["flow"]]);
  }
  expect([(await sync(["--only", "ebb", "--status", "active"])).status, calls]).toEqual([1, []]);
});

test.each([
  [["--only", "ebbb"], {}, "Did you mean ebb?"],
  [["--only", ""], {}, "no agent has the id"],
  [["--status", "actve"], {}, "pending, active or deprecated"],
  [["--accept-move", "neap"], {}, "no agent has the id"],
  [["--tokens-file", "none.yaml"], {}, "none.yaml"],
  [[`--operator-token=${OPERATOR}`], {}, "Set TRINITY_OPERATOR_TOKEN"],
  [["--trinity-url", "http://trinity.example.org", "--dry-run"], {}, "HTTPS or loopback"],
  [["--trinity-url", "trinity.example.org", "--dry-run"], {}, "must start with https://"],
  [[], { TRINITY_OPERATOR_TOKEN: " " }, "Set TRINITY_OPERATOR_TOKEN"],
])("wrong usage sends nothing (%#)", async (flags, env, words) => {
  const { sync, calls } = await setUp([at("ebb")]);
  const { status, stderr } = await sync(flags, env);
  expect([status, stderr, calls]).toEqual([2, expect.stringContaining(words), []]);
});

describe("the tokens file", () => {
  test.each(["0123", "12345678901234567890123", "1e3", "0x1F", "true"])("gives %s as it was typed", async (token) => {
    const { sync, calls } = await setUp([at("ebb")], { tokens: `\ufeffebb: ${token}\r\n` });
    await sync();
    expect(calls[0].body.auth_token).toBe(token);
  });

  test("may be JSON", async () => {
    const { sync, calls } = await setUp([at("ebb")], { tokens: '{\n\t"ebb": 12345678901234567890123\n}' });
    await sync();
    expect(calls[0].body.auth_token).toBe("12345678901234567890123");
  });

  test.each([`ebb: a: ${TOKEN}`, `ebb=${TOKEN}`, `ebb: [${TOKEN}]`, `ebb: “${TOKEN}”`, `ebb: ${TOKEN}\nebb: x`])(
    "is refused, unquoted, when it is malformed (%#)",
    async (tokens) => {
      const { sync, calls } = await setUp([at("ebb")], { tokens });
      expect([(await sync()).status, calls]).toEqual([2, []]);
    },
  );

  test.each([
    [`ebb: &${TOKEN}`, "needs quotes"],
    [`"ebb": #${TOKEN}`, "needs quotes"],
    [`ebb: first\n  flow:${TOKEN}`, "runs on into the next line"],
    [`ebb: Bearer ${TOKEN}`, 'must not start with "Bearer"'],
  ])("is refused where another token would be sent than was meant (%#)", async (tokens, words) => {
    const { sync, calls } = await setUp([at("ebb"), at("flow")], { tokens });
    const { status, stderr } = await sync();
    expect([status, stderr, calls]).toEqual([2, expect.stringContaining(`the token of ebb ${words}`), []]);
  });

  test.each([
    ["ebb: NULL", undefined],
    ["ebb: # not handed over yet", undefined],
    ["flow: &shared Key 12\nebb: *shared", "Key 12"],
  ])("may say %j", async (tokens, token) => {
    const { sync, calls } = await setUp([at("ebb")], { tokens });
    expect([(await sync()).status, calls[0].body.auth_token]).toEqual([0, token]);
  });

  test("is refused while git would track it, also through a link or when it is ignored too late", async () => {
    const { sync, cwd } = await setUp([at("ebb")]);
    const git = (...args) => exec("git", args, { cwd });
    await git("init");
    const link = join(folder(), "link.yaml");
    symlinkSync(join(cwd, "tokens.yaml"), link);
    for (const flags of [[], ["--tokens-file", link]])
      expect((await sync(flags)).stderr).toContain("git tracks it, or would");
    writeFiles(cwd, { ".gitignore": "tokens.yaml" });
    expect((await sync()).status).toBe(0);
    expect((await git("status", "--porcelain", "-uall")).stdout).not.toContain(".roster");
    await git("add", "--force", "tokens.yaml");
    expect((await sync()).status).toBe(2);
  });
});

describe("a move", () => {
  test("holds the whole entry back until it is accepted, and no other", async () => {
    const { sync, calls, cwd } = await setUp([at("ebb"), at("flow")]);
    await sync();
    expect(readFileSync(join(cwd, ".roster/sync.json"), "utf8")).not.toContain(TOKEN);
    writeFiles(cwd, entryFiles(at("ebb", 2), at("flow", 2)));
    await sync(["--accept-move", "ebb", "--dry-run"]);

    const held = await sync();
    expect([held.status, calls.map(({ body }) => body.id)]).toEqual([1, ["flow"]]);
    expect(held.stdout).toMatch(/from https:\/\/127.0.0.1:1 to https:\/\/127.0.0.1:2.*--accept-move ebb/);
    for (const flags of [["--accept-move", "ebb"], []]) {
      expect([(await sync(["--only", "ebb", ...flags])).status, calls[0].body.auth_token]).toEqual([0, TOKEN]);
    }
  });

  test("is a new endpoint's origin too, but not a new path", async () => {
    const { sync, cwd } = await setUp([at("ebb")]);
    await sync();
    const card_url = "https://127.0.0.1:1/elsewhere.json";
    writeFiles(cwd, entryFiles(at("ebb", 1, { discovery: { card_url } })));
    expect((await sync()).status).toBe(0);
    writeFiles(cwd, entryFiles(at("ebb", 1, { discovery: { card_url, endpoint: "https://127.0.0.1:2/" } })));
    expect((await sync()).status).toBe(1);
  });

  test("is noticed after the entry was removed, pruned and listed again", async () => {
    const { sync, calls, cwd } = await setUp([at("ebb")]);
    await sync();
    rmSync(join(cwd, "registry/agents/ebb.yaml"));
    expect((await sync()).stdout).toMatch(/ebb .*no longer listed, but may still be live/);
    await sync(["--prune"]);
    expect(calls).toEqual([{ line: "DELETE /api/external-agents/ebb" }]);
    expect((await sync()).stdout).not.toMatch(/retired/);
    writeFiles(cwd, entryFiles(at("ebb", 2)));
    expect([(await sync()).status, calls]).toEqual([1, []]);
  });

  test.each(["{", '{"schema": "roster.sync/v2", "origins": {}, "sent": {}}'])(
    "is not forgotten when the memory says %s",
    async (text) => {
      const { sync, calls, cwd } = await setUp([at("ebb")]);
      writeFiles(cwd, { ".roster/sync.json": text });
      expect([(await sync()).status, calls]).toEqual([2, []]);
    },
  );
});

describe("the server", () => {
  test("redirects to a login page, which gets nothing", async () => {
    const login = await serve(() => new Response("<html>Sign in"));
    const { sync } = await setUp([at("ebb")], { respond: () => Response.redirect(`${login.url}/login`) });
    const { status, stderr } = await sync();
    expect([status, stderr, login.connections()]).toEqual([2, expect.stringContaining(`${login.url}/login`), 0]);
  });

  test.each(["<html>Sign in", "Please sign in", '{"ok": false}'])(
    "answers 200 with %s, which is no success",
    async (body) => {
      const { sync } = await setUp([at("ebb")], { respond: () => new Response(body) });
      expect(JSON.parse((await sync(["--json"])).stdout)).toMatchObject({
        ok: false,
        results: [{ outcome: "failed" }],
      });
    },
  );

  test("echoes every token it knows in one agent's error, and the other is registered", async () => {
    const respond = ({ body }) =>
      body.id === "flow" ? Response.json({ detail: [{ input: [TOKEN, OPERATOR] }] }, { status: 422 }) : undefined;
    const { sync } = await setUp([at("ebb"), at("flow")], { respond });
    const { status, stdout } = await sync();
    expect([status, stdout]).toEqual([
      1,
      expect.stringMatching(/registered +ebb.*\nfailed +flow .*HTTP 422.*\[hidden]/),
    ]);
  });

  test.each([403, 404])(
    "answers HTTP %i: to every agent, it cannot be used; to one, that agent failed",
    async (code) => {
      const respond = ({ body }) => (body.id === "ebb" ? new Response("No.", { status: code }) : undefined);
      const { sync } = await setUp([at("ebb"), at("flow")], { respond });
      expect((await sync()).status).toBe(1);
      expect(await sync(["--only", "ebb"])).toMatchObject({
        status: 2,
        stderr: expect.stringContaining("No. Check --trinity-url"),
      });
    },
  );

  test("refuses the operator or is down, and the run stops early", async () => {
    const { sync, calls } = await setUp(Array.from({ length: 30 }, (_, n) => at(`tide-${n + 20}`)));
    expect(await sync([], { TRINITY_OPERATOR_TOKEN: "wrong" })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("HTTP 401"),
    });
    expect(calls.length).toBeLessThan(10);
    expect((await sync(["--trinity-url", await closedPort()])).stderr).toContain("refused the connection");
  });
});

test("--probe says who answered, and which entries can become active", async () => {
  const respond = ({ line }) =>
    line.endsWith("/neap/probe") ? Response.json({ ok: false, error: `refused ${TOKEN}` }) : undefined;
  const { sync } = await setUp([at("ebb"), at("flow", 1, { status: "active" }), at("neap")], { respond });
  const { status, stdout } = await sync(["--probe"]);
  expect(status).toBe(1);
  expect(stdout).toMatch(
    /neap .*did not answer: refused \[hidden][\s\S]*2 of 3 answered[\s\S]*status: active.*: ebb\.\n$/,
  );
});
