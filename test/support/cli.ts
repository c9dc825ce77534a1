import { execFile } from "node:child_process";
import { resolve } from "node:path";

export const PROJECT = resolve(import.meta.dirname, "../..");
export const BIN = resolve(PROJECT, "dist/cli/roster.cjs");

/** Runs a program without blocking, so that servers in the test's own process can answer it. */
export function exec(program: string, args: string[], { cwd = PROJECT, env = {}, input = "" } = {}) {
  return new Promise<{ status: number; stdout: string; stderr: string }>((done) => {
    const options = { cwd, env: { ...process.env, ...env }, maxBuffer: 2 ** 28 };
    const child = execFile(program, args, options, (_, stdout, stderr) =>
      done({ status: child.exitCode ?? -1, stdout, stderr }),
    );
    child.stdin?.on("error", () => {}).end(input);
  });
}

/** Put before a command: past 8 KiB, a write is cut short and the next one fails, as on a disk that fills up. */
export const FULL_DISK = ["bash", "-c", 'ulimit -f 8; exec "$@"', "-"];

export const roster = (args: string[], options = {}) => exec(process.execPath, [BIN, ...args], options);
