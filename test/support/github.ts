import { posix } from "node:path";
import { type Context, Hono } from "hono";
import { gitBytes } from "./git.ts";

export interface Pull {
  number: number;
  author: string;
  sha: string;
  base: string;
  state: string;
  updated: number;
  reviews: { user: { login: string }; state: string; commit_id: string }[];
}

export const BOT = "github-actions[bot]";
const STATUSES: Record<string, string> = { A: "added", D: "removed", M: "modified", T: "changed", R: "renamed" };

/** A stand-in for the parts of GitHub's API that Roster calls, over the real git repository at `root`. */
export function fakeGitHub(root: string) {
  const state = {
    pulls: [] as Pull[],
    comments: [] as { id: number; issue: number; user: { login: string }; body: string }[],
    statuses: [] as { sha: string; state: string; description: string; context: string }[],
    permissions: {} as Record<string, string>,
    fileLimit: 3000,
  };
  const answers = new Map<string, Buffer>();
  /** For questions about commits, whose answers never change. */
  const ask = (...args: string[]): Buffer => {
    if (!answers.has(args.join())) answers.set(args.join(), gitBytes(root, ...args));
    return answers.get(args.join()) as Buffer;
  };
  const filesBetween = (range: string) =>
    [
      ...ask("diff", "--raw", "-z", "-M", "--no-abbrev", range)
        .toString()
        .matchAll(/:\d+ \d+ (\w+) (\w+) (?:R\d+\0([^\0]+)|(\w))\0([^\0]+)\0/g),
    ].map(([, was, is, from, status = "R", filename]) => ({
      filename,
      status: STATUSES[status],
      sha: status === "D" ? was : is,
      previous_filename: from,
    }));
  const commitsOf = ({ base, sha }: Pull) =>
    ask("rev-list", "--reverse", "--parents", `${base}..${sha}`)
      .toString()
      .trim()
      .split("\n")
      .map((line) => {
        const [id, ...parents] = line.split(" ");
        return { sha: id, parents: parents.map((parent) => ({ sha: parent })) };
      });
  const pullOf = (c: Context) => state.pulls.find(({ number }) => number === Number(c.req.param("number"))) as Pull;
  const shown = ({ number, author, sha, base, state: open, updated }: Pull) => ({
    number,
    state: open,
    user: { login: author },
    head: { sha, label: `${author}:topic` },
    base: { ref: base },
    updated_at: new Date(updated * 1000).toISOString(),
  });
  function page<Item>(c: Context, items: Item[]): Item[] {
    const size = Math.min(100, Number(c.req.query("per_page") ?? 30));
    const number = Number(c.req.query("page") ?? 1);
    const next = new URL(c.req.url);
    next.searchParams.set("page", String(number + 1));
    if (number * size < items.length) c.header("link", `<${next}>; rel="next"`);
    return items.slice((number - 1) * size, number * size);
  }
  function content(ref: string, path: string): object | undefined {
    const [mode, , sha = ""] = ask("--literal-pathspecs", "ls-tree", ref, "--", path).toString().split(/\s/);
    if (!mode) return undefined;
    if (mode === "160000") return { type: "submodule", path, sha };
    const bytes = ask("cat-file", "blob", sha);
    const about = { path, sha, size: bytes.length };
    if (mode === "120000")
      return content(ref, posix.join(path, "..", `${bytes}`)) ?? { type: "symlink", ...about, target: `${bytes}` };
    const whole = bytes.length <= 2 ** 20;
    return {
      type: "file",
      ...about,
      encoding: whole ? "base64" : "none",
      content: whole ? bytes.toString("base64").replace(/.{60}/g, "$&\n") : "",
    };
  }
  async function written(c: Context, comment: (typeof state.comments)[number], status: 200 | 201) {
    const { body } = await c.req.json();
    if (body.length > 65_536) return c.json({ message: "Body is too long" }, 422);
    if (!state.comments.includes(comment)) state.comments.push(comment);
    return c.json({ id: comment.id, user: comment.user, body: Object.assign(comment, { body }).body }, status);
  }

  const app = new Hono()
    .basePath("/repos/lab/roster")
    .get("/pulls", (c) => {
      const { state: open, base, head } = c.req.query();
      const pulls = state.pulls
        .map(shown)
        .filter(
          (pull) => pull.state === open && pull.base.ref === base && (head ?? pull.head.label) === pull.head.label,
        );
      return c.json(page(c, pulls));
    })
    .get("/pulls/:number", (c) => {
      const pull = pullOf(c);
      return c.json({
        ...shown(pull),
        changed_files: filesBetween(`${pull.base}...${pull.sha}`).length,
        commits: commitsOf(pull).length,
      });
    })
    .get("/pulls/:number/files", (c) =>
      c.json(page(c, filesBetween(`${pullOf(c).base}...${pullOf(c).sha}`).slice(0, state.fileLimit))),
    )
    .get("/pulls/:number/commits", (c) => c.json(page(c, commitsOf(pullOf(c)).slice(0, 250))))
    .get("/pulls/:number/reviews", (c) => c.json(page(c, pullOf(c).reviews)))
    .get("/commits/:sha", (c) =>
      c.json({ sha: c.req.param("sha"), files: page(c, filesBetween(`${c.req.param("sha")}^!`)) }),
    )
    .get("/contents/:path{.+}", (c) => {
      const found = content(c.req.query("ref") ?? "main", c.req.param("path"));
      return found ? c.json(found) : c.json({ message: "Not Found" }, 404);
    })
    .get("/collaborators/:login/permission", (c) => {
      const login = c.req.param("login");
      return login.endsWith("[bot]")
        ? c.json({ message: "Not Found" }, 404)
        : c.json({ permission: state.permissions[login] ?? "read" });
    })
    .get("/issues/:number/comments", (c) => {
      const comments = state.comments.filter(({ issue }) => issue === pullOf(c).number);
      return c.json(
        page(
          c,
          comments.map(({ id, user, body }) => ({ id, user, body })),
        ),
      );
    })
    .post("/issues/:number/comments", (c) =>
      written(c, { id: state.comments.length + 1, issue: pullOf(c).number, user: { login: BOT }, body: "" }, 201),
    )
    .patch("/issues/comments/:id", (c) =>
      written(c, state.comments[Number(c.req.param("id")) - 1] as (typeof state.comments)[number], 200),
    )
    .post("/statuses/:sha", async (c) => {
      const status = await c.req.json();
      state.statuses.push({ ...status, sha: c.req.param("sha") });
      return c.json(status, 201);
    });

  function open(author: string, sha: string, fields: Partial<Pull> = {}) {
    const pull = {
      number: state.pulls.length + 1,
      author,
      sha,
      base: "main",
      state: "open",
      updated: 0,
      reviews: [],
      ...fields,
    };
    state.pulls.push(pull);
    return pull;
  }
  return { state, open, fetch: async (request: Request) => app.fetch(request) };
}

/** What GitHub sends when the first workflow of a fork's pull request ends: it names no pull request. */
export const runEvent = ({ author, sha }: Pull) => ({
  workflow_run: {
    head_sha: sha,
    head_branch: "topic",
    head_repository: { owner: { login: author } },
    pull_requests: [],
  },
  repository: { default_branch: "main" },
});
