import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { countStates, type Report } from "../../../src/agent/health/report.ts";
import { authority } from "../../../test/support/tls.ts";
import { race, ratio, roster } from "../measure.ts";
import { loopbackRegistry, SKILLS } from "../registry.ts";

// Each agent takes 100 ms over a request, and every hundredth never answers.
const { key, cert, env } = authority();
const server = createServer({ key, cert }, ({ url = "", method }, response) => {
  const n = Number(url.split("/")[1]);
  if (n % 100 === 99) return;
  const card = { name: `Agent ${n}`, url: `/${n}/a2a`, skills: SKILLS };
  const body = method === "GET" ? card : { jsonrpc: "2.0", id: null, error: { code: -32001, message: "No such task" } };
  setTimeout(() => response.end(JSON.stringify(body)), 100);
});
await once(server.listen(0, "127.0.0.1", 2048), "listening");

const listAgents = (count: number): string => loopbackRegistry(count, (server.address() as AddressInfo).port);

// One by one, the whole would take minutes. Its time is that of a tenth, with one that hangs, ten times over.
const [all, tenth, none] = [listAgents(1000), listAgents(100), listAgents(0)];
const { together } = await race({ together: roster(["health", "--per-host", "0"], { cwd: all, env }) }, 3);
const { part, start } = await race(
  {
    part: roster(["health", "--concurrency", "1"], { cwd: tenth, env }),
    start: roster(["health"], { cwd: none, env }),
  },
  1,
);
server.closeAllConnections();
server.close();

const report: Report = JSON.parse(readFileSync(join(all, "public/health.json"), "utf8"));
const { up, down } = countStates(report.agents.map(({ state }) => state));
if (up !== 990 || down !== 10) throw new Error(`The sweep found ${up} up and ${down} down, not 990 and 10.`);
ratio("one by one (from 100) / sweep of 1,000, 10 hanging", 10 * (part - start), together, "at least 30");
