import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { globbySync } from "globby";
import { expect, test } from "vitest";
import { exec, PROJECT, roster } from "./support/cli.ts";
import { projectRepository, runScript } from "./support/clone.ts";
import { agent, entryFiles, folder } from "./support/files.ts";
import { git } from "./support/git.ts";
import { codeBlocks } from "./support/markdown.ts";
import { closedPort } from "./support/servers.ts";

test("the generated pages are current", async () => {
  expect(await exec("npm", ["run", "-s", "docs", "--", "--check"])).toEqual({ status: 0, stdout: "", stderr: "" });
});

test("the guide's commands push a branch that holds the new entry", async () => {
  const origin = projectRepository();
  const clone = folder();
  git(clone, "clone", "-q", "-c", "user.name=Test", "-c", "user.email=test@example.org", origin, ".");
  const { status, stdout } = await runScript(codeBlocks("docs/register.md", "sh").join("\n"), clone);
  expect({ status, stdout }).toEqual({ status: 0, stdout: expect.stringMatching(/1 entry: no findings.*Passes/s) });
  expect(git(origin, "diff", "--name-status", "main", "add-tide-watch")).toBe("A\tregistry/agents/tide-watch.yaml");
});

test("the README's finding is what the command prints", async () => {
  const [shown] = codeBlocks("README.md", "text");
  const [file] = Object.entries(entryFiles(agent("tide-watch")));
  const { stdout } = await roster(["validate"], {
    cwd: folder({ [file[0]]: file[1].replace("description", "descripton") }),
  });
  expect(stdout).toContain(shown);
});

test("the live registry's example files are taken as they stand", async () => {
  const [agents, profile] = codeBlocks("docs/live.md", "yaml");
  const url = await closedPort();
  const cwd = folder({ "agents.yaml": agents.replace(/http:\S+/g, url), "lab.yaml": profile });
  const { stdout } = await roster(["agents", "--json", "--profile", "lab.yaml"], { cwd });
  expect(JSON.parse(stdout)).toMatchObject({
    unavailable: { tides: expect.stringContaining("refused") },
    problems: [],
  });
});

test.each(["agent", "skill"])(
  "the %s template is valid once its placeholders are filled, and not before",
  async (kind) => {
    const template = readFileSync(join(PROJECT, `registry/${kind}s/_TEMPLATE.yaml`), "utf8");
    const rulesOf = async (id: string, text: string) => {
      const { stdout } = await roster(["validate", "--json"], {
        cwd: folder({ [`registry/${kind}s/${id}.yaml`]: text }),
      });
      return [...new Set(JSON.parse(stdout).findings.map(({ rule }) => rule))].filter((rule) => rule !== "unreal-host");
    };
    expect(await rulesOf("mine", template)).toEqual(["template-placeholder", "added-month"]);
    expect(await rulesOf(`our-${kind}-id`, template.replaceAll("your-", "our-").replace("YYYY-MM", "2027-01"))).toEqual(
      [],
    );
  },
);

test("every link between the pages leads to a file, and to a heading in it", () => {
  const broken = globbySync(["*.md", "docs/*.md", "examples/**/*.md"], { cwd: PROJECT, absolute: true }).flatMap(
    (page) =>
      [...readFileSync(page, "utf8").matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)/g)].flatMap(
        ([link, file, heading]) => {
          const target = file ? join(dirname(page), file) : page;
          const headings = () =>
            readFileSync(target, "utf8")
              .match(/(?<=^#+ ).*/gm)
              ?.map((title) =>
                title
                  .toLowerCase()
                  .replace(/[^\w -]/g, "")
                  .replaceAll(" ", "-"),
              );
          return existsSync(target) && (!heading || headings()?.includes(heading)) ? [] : `${page}: ${link}`;
        },
      ),
  );
  expect(broken).toEqual([]);
});
