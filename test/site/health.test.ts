import { setTimeout as sleep } from "node:timers/promises";
import express from "express";
import { expect, test } from "vitest";
import { findCard } from "../../src/agent/card/fetch.ts";
import { sweep } from "../../src/agent/health/sweep.ts";
import { judgeRpc } from "../../src/agent/health/verdict.ts";
import { within } from "../../src/agent/http/client.ts";
import { addressOf } from "../../src/agent/http/guard.ts";
import { networkTransport } from "../../src/agent/http/network.ts";
import { targetOf } from "../../src/agent/target.ts";
import { knock } from "../../src/agent/turn.ts";
import { agent } from "../support/files.ts";
import { SDKS, sdkAgent } from "../support/sdk-agents.ts";
import { closedPort, guideAgent, guideCard, listen, serve } from "../support/servers.ts";
import { authority } from "../support/tls.ts";

const tls = { tls: true };
const run = (agents, options = {}) =>
  sweep(agents, {
    timeout: 20,
    maxTime: 600,
    concurrency: 64,
    perHost: 4,
    allowPrivate: true,
    transport: networkTransport({ ca: authority().ca }),
    ...options,
  });
const carded = (url, fields = {}) =>
  agent("tide-watch", { discovery: { card_url: `${url}/.well-known/agent-card.json` }, ...fields });
const plain = (url, scheme, fields = {}) =>
  agent("tide-watch", { protocol: "rest", discovery: { endpoint: `${url}/ask` }, auth: { scheme }, ...fields });

const reply =
  (status, body = "") =>
  () =>
    new Response(body, { status });
const PAGE = "<!doctype html><title>Welcome</title>";
const behindCard = (handle) => (request) => (request.method === "GET" ? Response.json(guideCard()) : handle(request));

test.each([
  ["is open", guideAgent(), "up", "JSON-RPC"],
  ["wants a token", guideAgent({ token: "t" }), "auth", "Reachable, auth enforced"],
  ["has a web page for a card", reply(200, PAGE), "not-agent", "not an agent card"],
  ["has other JSON for a card", reply(200, '{"ok":true}'), "not-agent", "not an"],
  ["has no card", reply(404), "not-agent", "404"],
  ["guards its card", reply(401), "auth", "401"],
  ["refuses its card as a bucket does", reply(403, PAGE), "not-agent", "403"],
  ["is behind a failing proxy", reply(503), "down", "503"],
  ["limits its callers", reply(429), "unknown", "429"],
  ["has a card, and a dead endpoint", behindCard(reply(502)), "down", "502"],
  ["has a card, and no endpoint", behindCard(reply(404)), "not-agent", "404"],
  ["has a card, and a web page for an endpoint", behindCard(reply(200, PAGE)), "not-agent", "HTML"],
  ["has a card, and a firewall", behindCard(reply(403, PAGE)), "not-agent", "403"],
  [
    "names plain HTTP in its card",
    guideAgent({ card: guideCard({ url: "http://127.0.0.1:1/a2a" }) }),
    "down",
    "not HTTPS",
  ],
  [
    "speaks only REST A2A",
    (request) =>
      request.method === "GET" ? Response.json(guideCard({ preferredTransport: "HTTP+JSON" })) : reply(404)(),
    "unknown",
    "JSON-RPC",
  ],
])("an A2A agent that %s", async (_, handle, state, reason) => {
  const { url } = await serve(handle, tls);
  expect(await run([carded(url)])).toMatchObject([
    { state, reason: expect.stringContaining(reason), latency_ms: expect.any(Number) },
  ]);
});

test("no credential is sent and no turn is run", async () => {
  const turns = [];
  const { url, seen } = await serve(guideAgent({ result: (text) => turns.push(text) }), tls);
  expect(await run([carded(url)])).toMatchObject([{ state: "up", drift: [], endpoint: `${url}/a2a` }]);
  expect(turns).toEqual([]);
  expect(seen.map(({ headers }) => headers.authorization)).toEqual([undefined, undefined]);
});

test.each([
  ["none", express().post("/ask", (_, response) => response.json({})), "up"],
  ["none", (_, response) => response.writeHead(405).end(), "up"],
  ["none", express().post("/other", (_, response) => response.json({})), "not-agent"],
  ["none", (_, response) => response.end(PAGE), "not-agent"],
  ["none", (_, response) => response.writeHead(404).end("Not found"), "unknown"],
  ["bearer", express().post("/ask", (_, response) => response.sendStatus(401)), "auth"],
  ["bearer", (_, response) => response.writeHead(422).end("{}"), "up"],
  ["bearer", (_, response) => response.writeHead(405).end(PAGE), "not-agent"],
  ["bearer", (_, response) => response.writeHead(302, { location: "/login" }).end(), "not-agent"],
  ["bearer", (_, response) => response.writeHead(500).end(), "down"],
])("a REST agent, case %#, with auth %s", async (scheme, listener, state) => {
  const { url, seen } = await listen(listener, tls);
  expect(await run([plain(url, scheme)])).toMatchObject([{ state }]);
  if (scheme === "none") expect(seen.map(({ method }) => method)).not.toContain("POST");
});

test("an endpoint that answers anything gets no POST, whatever its descriptor says of auth", async () => {
  const { url, seen } = await serve(reply(200, '{"output":"Hello"}'), tls);
  expect(await run([plain(url, "bearer")])).toMatchObject([{ state: "up" }]);
  expect(seen.map(({ method }) => method)).toEqual(["GET"]);
});

test.each(SDKS)("the official SDK %s is up, and asks for auth once it is guarded", async (sdk) => {
  for (const [token, state] of [
    ["", "up"],
    ["t", "auth"],
  ]) {
    const { url } = await sdkAgent(sdk, { token });
    const exchange = { deadline: within(20) };
    // These servers have no TLS, so their address has to be the user's own.
    const card = await findCard(addressOf(url, "user"), exchange);
    expect(judgeRpc(await knock(targetOf({ protocol: "a2a", card }), exchange)).state).toBe(state);
  }
});

test("drift is noted, and an endpoint on another origin is not offered for a credential", async () => {
  const other = await serve(guideAgent({ token: "t" }), tls);
  const { url } = await serve(
    guideAgent({ card: guideCard({ url: other.url, skills: [{ id: "surge", description: "d" }] }) }),
    tls,
  );
  const [check] = await run([carded(url)]);
  expect(check.state).toBe("auth");
  expect(check.drift).toEqual([expect.stringContaining("surge"), expect.stringContaining("another origin")]);
  expect(check.endpoint).toBeUndefined();
});

test("what may not be contacted is not checked", async () => {
  const { url, seen } = await serve(guideAgent(), tls);
  const checks = await run([agent(), carded("https://<HOST>"), carded(url)], { allowPrivate: false });
  expect(checks).toMatchObject(Array(3).fill({ state: "unknown", latency_ms: null }));
  expect(seen).toEqual([]);
});

test("a dead agent and a hanging one are down alone", async () => {
  const [hanging, fine] = [await listen(() => {}, tls), await serve(guideAgent(), tls)];
  const checks = await run([carded(hanging.url), carded(await closedPort(tls)), carded(fine.url)], {
    timeout: 3,
    perHost: 1,
  });
  expect(checks.map(({ state }) => state)).toEqual(["down", "down", "up"]);
  expect(checks[0].reason).toContain("timed out after 3 s");
});

test("a host gets no more requests at once than its limit, on whatever port", async () => {
  let [now, most] = [0, 0];
  const slow = async (request) => {
    most = Math.max(most, ++now);
    await sleep(20);
    now--;
    return guideAgent()(request);
  };
  const servers = [await serve(slow, tls), await serve(slow, tls)];
  const checks = await run(
    Array.from({ length: 12 }, (_, n) => carded(servers[n % 2].url)),
    { perHost: 3 },
  );
  expect(checks).toMatchObject(Array(12).fill({ state: "up" }));
  expect(most).toBeLessThanOrEqual(3);
  expect(most).toBeGreaterThan(1);
});

test("agents that the sweep has no time for are not checked", async () => {
  const { url } = await listen(() => {}, tls);
  const checks = await run([carded(url), carded(url)], { perHost: 1, timeout: 1.5, maxTime: 1 });
  expect(checks.map(({ state }) => state)).toEqual(["down", "unknown"]);
});

test("a checker with no network marks nobody down", async () => {
  const resolve = () => Promise.reject(Object.assign(new Error("lookup"), { code: "EAI_AGAIN" }));
  const agents = [..."abcde"].map((name) => carded(`https://${name}.localhost`));
  const states = async (some) =>
    (await run(some, { transport: networkTransport({ resolve }) })).map(({ state }) => state);
  expect(await states(agents)).toEqual(Array(5).fill("unknown"));
  expect(await states(agents.slice(0, 1))).toEqual(["down"]);
});
