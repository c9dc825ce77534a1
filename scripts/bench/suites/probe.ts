import { randomUUID } from "node:crypto";
import { bareNode, race, ratio, roster, startServer } from "../measure.ts";
import { generateRegistry } from "../registry.ts";

const token = randomUUID();
const { url, child } = await startServer(["examples/agent/agent.mjs"], { env: { AGENT_TOKEN: token, PORT: "0" } });
const options = { cwd: generateRegistry(1000), env: { ROSTER_AGENT_TOKEN: token } };
await roster(["new", "--from-card", url, "--owner", "Docs Team", "--github", "alice"], options)();
const times = await race(
  {
    node: bareNode,
    byUrl: roster(["probe", url], options),
    byId: roster(["probe", "word-counter", "--url", url], options),
  },
  15,
);
child.kill();
ratio("probe URL / node -e 0", times.byUrl, times.node, "at most 6, aim 3");
ratio("probe ID among 1,000 entries / node -e 0", times.byId, times.node, "at most 6, aim 3");
