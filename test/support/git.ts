import { execFileSync } from "node:child_process";

const IDENTITY = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"];

export const gitBytes = (cwd: string, ...args: string[]): Buffer =>
  execFileSync("git", [...IDENTITY, ...args], { cwd, maxBuffer: 2 ** 28, stdio: ["ignore", "pipe", "pipe"] });

export const git = (cwd: string, ...args: string[]): string =>
  gitBytes(cwd, ...args)
    .toString()
    .trim();

/** Commits the whole working tree, making the repository if need be, and gives the commit. */
export function commitAll(root: string): string {
  git(root, "init", "-q", "-b", "main");
  git(root, "add", "-A");
  git(root, "commit", "-q", "--allow-empty", "-m", "Change");
  return git(root, "rev-parse", "HEAD");
}
