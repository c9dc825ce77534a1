import { Octokit } from "octokit";
import { repositoryUrl, required } from "./environment.ts";

/** A rate limit that lifts within this many seconds is waited out, twice at most for a request. */
const PATIENCE = 120;

export interface GitHub {
  octokit: Octokit;
  repo: { owner: string; repo: string };
  /** The repository's web address. */
  url: string;
}

export function connect(env: NodeJS.ProcessEnv): GitHub {
  const [owner = "", repo = ""] = required(env, "GITHUB_REPOSITORY").split("/");
  const wait = (seconds: number, _options: unknown, _octokit: unknown, retries: number): boolean =>
    seconds <= PATIENCE && retries < 2;
  const octokit = new Octokit({
    auth: required(env, "GITHUB_TOKEN"),
    baseUrl: env.GITHUB_API_URL,
    userAgent: "agent-roster",
    throttle: { onRateLimit: wait, onSecondaryRateLimit: wait },
    retry: { retries: 2 },
  });
  return { octokit, repo: { owner, repo }, url: repositoryUrl(env) };
}

export const statusOf = (error: unknown): number | undefined => (error as { status?: number } | undefined)?.status;
