import { run } from "../src/cli/main.ts";

await run(["validate", ...process.argv.slice(2)]);
