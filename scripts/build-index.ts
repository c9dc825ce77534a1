import { run } from "../src/cli/main.ts";

await run(["index", ...process.argv.slice(2)]);
