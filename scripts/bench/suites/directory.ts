// `roster validate` runs every rule. Its peers check the same files against the schema and nothing else.
import { execFileSync } from "node:child_process";
import { join, resolve } from "node:path";
import { BIN, bareNode, command, race, ratio, roster, scratch, USER_ENV } from "../measure.ts";
import { generateRegistry } from "../registry.ts";

const peers = scratch();
execFileSync("npm", ["install", "--silent", "--prefix", peers, "ajv-cli", "ajv-formats", "@sourcemeta/jsonschema"], {
  env: USER_ENV,
});
const peer = (name: string): string => join(peers, "node_modules/.bin", name);
const schema = resolve("schemas/agent.schema.json");

function jobs(cwd: string) {
  const ajv = ["validate", "--spec=draft2020", "--strict=false", "-c", "ajv-formats", "-s", schema];
  return {
    validate: roster(["validate"], { cwd }),
    ajv: command([peer("ajv"), ...ajv, "-d", "registry/agents/*.yaml"], { cwd }),
    sourcemeta: command([peer("jsonschema"), "validate", schema, "registry/agents"], { cwd, quiet: true }),
  };
}

const small = await race({ ...jobs(generateRegistry(10)), node: bareNode }, 21);
ratio("10 entries: validate / ajv-cli", small.validate, small.ajv, "at most 0.5");
ratio("10 entries: validate / Sourcemeta", small.validate, small.sourcemeta, "");
ratio("10 entries: validate / node -e 0", small.validate, small.node, "aim 1.5");

const cwd = generateRegistry(10_000);
const warned = generateRegistry(10_000, { warnEvery: 10 });
const large = await race(
  { ...jobs(cwd), index: roster(["index"], { cwd }), warned: roster(["validate"], { cwd: warned }) },
  15,
);
ratio("10,000: validate / ajv-cli", large.validate, large.ajv, "at most 1.0");
ratio("10,000: validate / Sourcemeta", large.validate, large.sourcemeta, "aim 0.5 of the faster peer");
ratio("10,000: index / validate", large.index, large.validate, "at most 1.3");
ratio("10,000, a tenth with a warning: validate / clean", large.warned, large.validate, "");

const vast = generateRegistry(100_000);
const scaled = await race({ vast: roster(["validate"], { cwd: vast }), large: roster(["validate"], { cwd }) }, 3);
ratio("100,000 / 10,000: validate", scaled.vast, scaled.large, "at most 12");
for (const name of ["validate", "index"]) {
  const report = "data:text/javascript,process.on('exit', () => console.log(process.resourceUsage().maxRSS))";
  const output = execFileSync(process.execPath, ["--import", report, BIN, name], { cwd: vast, encoding: "utf8" });
  ratio(
    `100,000: peak memory of ${name} / limit`,
    Number(output.trim().split("\n").at(-1)) / 1000,
    1500,
    "under 1",
    "MB",
  );
}
