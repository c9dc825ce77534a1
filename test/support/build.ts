import { execFileSync } from "node:child_process";

/** Tests run the built command, so it must match the source. */
export function setup() {
  execFileSync(process.execPath, ["--import", "tsx", "scripts/build.ts"], { stdio: "inherit" });
}
