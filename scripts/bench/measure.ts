import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

export type Job = () => Promise<unknown>;

export const BIN = resolve("dist/cli/roster.cjs");

/** The environment as the user has it, which npm may need. */
export const USER_ENV = { ...process.env };
// With this set, Node reads every certificate at start. That would more than double `node -e 0`, and flatter each ratio.
delete process.env.NODE_EXTRA_CA_CERTS;

const base = mkdtempSync(join(tmpdir(), "roster-bench-"));
const servers: ChildProcess[] = [];
process.on("exit", () => {
  for (const server of servers) server.kill();
  rmSync(base, { recursive: true, force: true });
});

/** A new folder, removed when the benchmark ends. */
export const scratch = (): string => mkdtempSync(join(base, "run-"));

/** One whole process. A run that ends with another status than expected would time the wrong thing, so it throws. */
export function command(argv: [string, ...string[]], { cwd = ".", env = {}, status = 0, quiet = false } = {}): Job {
  return async () => {
    const [program, ...args] = argv;
    const child = spawn(program, args, {
      cwd,
      env: { ...process.env, ...env },
      stdio: ["ignore", "ignore", quiet ? "ignore" : "inherit"],
    });
    const [code] = await once(child, "exit");
    if (code !== status) throw new Error(`${argv.join(" ")} ended with status ${code}`);
  };
}

export const roster = (args: string[], options?: Parameters<typeof command>[1]): Job =>
  command([process.execPath, BIN, ...args], options);

/** A Node program that prints its URL once it listens. */
export async function startServer(args: string[], { cwd = ".", env = {} } = {}) {
  const child = spawn(process.execPath, args, {
    cwd,
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "ignore"],
  });
  servers.push(child);
  const url = /http:\S+/.exec(String(await once(child.stdout, "data")))?.[0] ?? "";
  return { url, child };
}

export const bareNode: Job = command([process.execPath, "-e", "0"]);

/** Or the system would write the generated files to disk during the next measurement. */
export const settleDisk = (): unknown => execFileSync("sync");

/** Median milliseconds of each job. The jobs take turns, so that a busy moment costs them all alike. */
export async function race<Name extends string>(jobs: Record<Name, Job>, rounds = 7): Promise<Record<Name, number>> {
  settleDisk();
  const runs = Object.entries<Job>(jobs).map(([name, job]) => ({ name, job, times: [] as number[] }));
  for (let round = 0; round < rounds; round++) {
    for (const { job, times } of runs) {
      const start = performance.now();
      await job();
      times.push(performance.now() - start);
    }
  }
  return Object.fromEntries(runs.map(({ name, times }) => [name, median(times)])) as Record<Name, number>;
}

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

/** Prints `value / reference` with both figures and the target, as one line. */
export function ratio(what: string, value: number, reference: number, target: string, unit = "ms"): void {
  const figures = `${value.toFixed(0)} / ${reference.toFixed(0)} ${unit}`;
  console.log(`${what.padEnd(56)} ${(value / reference).toFixed(2).padStart(6)}  ${figures.padEnd(22)} ${target}`);
}
