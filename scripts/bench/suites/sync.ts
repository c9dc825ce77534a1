// `roster sync` into `roster serve`. Without --probe no agent is contacted, so this times the operator API alone.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { BIN, race, ratio, roster, scratch, startServer } from "../measure.ts";
import { loopbackRegistry } from "../registry.ts";

const env = { ROSTER_OPERATOR_TOKEN: "benchmark", TRINITY_OPERATOR_TOKEN: "benchmark" };

async function timeSync(count: number): Promise<number> {
  const cwd = scratch();
  writeFileSync(join(cwd, "agents.yaml"), "agents: []");
  const { url, child } = await startServer([BIN, "serve", "--port", "0"], { cwd, env });
  const { sync } = await race(
    { sync: roster(["sync", "--trinity-url", url], { cwd: loopbackRegistry(count, Number(new URL(url).port)), env }) },
    1,
  );
  const listed = await fetch(`${url}/agents`).then((answer) => answer.json() as Promise<{ unavailable: object }>);
  child.kill();
  const pending = Object.keys(listed.unavailable).length;
  if (pending !== count) throw new Error(`${pending} of ${count} agents were registered.`);
  return sync;
}

ratio("sync into serve: 10,000 / 1,000", await timeSync(10_000), await timeSync(1000), "at most 10");
