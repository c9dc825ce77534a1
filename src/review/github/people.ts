import type { People } from "../proposal.ts";
import { type GitHub, statusOf } from "./client.ts";

async function mayWrite({ octokit, repo }: GitHub, username: string): Promise<boolean> {
  try {
    const { data } = await octokit.rest.repos.getCollaboratorPermissionLevel({ ...repo, username });
    // The role `maintain` is reported as `write`.
    return data.permission === "admin" || data.permission === "write";
  } catch (error) {
    if (statusOf(error) === 404) return false;
    throw error;
  }
}

export async function readPeople(
  github: GitHub,
  pull: { number: number; head: { sha: string }; user: { login: string } },
): Promise<People> {
  const { octokit, repo } = github;
  const reviews = await octokit.paginate(octokit.rest.pulls.listReviews, {
    ...repo,
    pull_number: pull.number,
    per_page: 100,
  });
  // They come oldest first. As on GitHub's own page, a plain comment does not take back an approval.
  const decisions = reviews.filter(({ state }) => state !== "COMMENTED" && state !== "PENDING");
  const latest = new Map(decisions.map((review) => [review.user?.login, review]));
  const approvers = [...latest].flatMap(([login, { state, commit_id }]) =>
    login && state === "APPROVED" && commit_id === pull.head.sha ? login : [],
  );

  const author = pull.user.login;
  const everyone = [author, ...approvers];
  const rights = await Promise.all(everyone.map((login) => mayWrite(github, login)));
  return { author, approvers, writers: everyone.filter((_, at) => rights[at]) };
}
