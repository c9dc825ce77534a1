// `npm run bench [-- SUITE...]`: runs the named files of scripts/bench/suites/, or all of them.
import { readdirSync } from "node:fs";
import { cpus } from "node:os";

const suites = readdirSync(new URL("bench/suites", import.meta.url)).map((file) => file.replace(/\.ts$/, ""));
const wanted = process.argv.length > 2 ? process.argv.slice(2) : suites;
const unknown = wanted.find((suite) => !suites.includes(suite));
if (unknown) {
  console.error(`There is no suite "${unknown}". Choose from: ${suites.join(", ")}.`);
  process.exit(2);
}

console.log(`Node ${process.version} on ${cpus().length} × ${cpus()[0]?.model}`);
for (const suite of wanted) {
  console.log(`\n## ${suite}\n`);
  await import(`./bench/suites/${suite}.ts`);
}
