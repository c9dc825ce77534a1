import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { stringify } from "yaml";

export function writeFiles(root: string, files: Record<string, string | Uint8Array>) {
  for (const [file, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), content);
  }
  return root;
}

/** A folder with these files, removed when the test ends. */
export function folder(files: Record<string, string | Uint8Array> = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "roster-")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  return writeFiles(root, files);
}

/** A valid agent. It is pending on an example host, so Roster never contacts it. */
export const agent = (id = "tide-watch", fields = {}) => ({
  schema: "trinity.hub.agent/v1",
  id,
  name: "Tide Watch",
  owner: "Coastal Group",
  maintainers: [{ github: "alice" }],
  type: "external",
  protocol: "a2a",
  discovery: { card_url: `https://${id}.example.org/card.json` },
  auth: { scheme: "bearer" },
  domains: ["oceans"],
  description: "Forecasts tides for a harbour.",
  skills: [{ id: "forecast", description: "Gives the next high water." }],
  status: "pending",
  added: "2026-06",
  ...fields,
});

export const skill = (id = "ring-counter", fields = {}) => ({
  schema: "trinity.hub.skill/v1",
  id,
  name: "Ring Counter",
  owner: "Forest Group",
  maintainers: [{ github: "alice" }],
  description: "Counts growth rings in a scan.",
  trigger: "how old is this tree",
  domains: ["forests"],
  source: { repo: `https://code.example.org/${id}` },
  status: "active",
  added: "2026-06",
  ...fields,
});

/** The files that list these agents and skills, by path from the root. */
export const entryFiles = (...entries) =>
  Object.fromEntries(
    entries.map((data) => [
      `registry/${data.schema.includes("skill") ? "skills" : "agents"}/${data.id}.yaml`,
      stringify(data),
    ]),
  );

/** Random-looking letters and digits, made at run time so that no scanner meets a token in the source. */
export const fakeToken = (length = 32, seed = "") =>
  `a1B${createHash("shake256", { outputLength: length * 2 })
    .update(seed)
    .digest("base64")}`
    .replace(/[^a-z0-9]/gi, "")
    .slice(0, length);
