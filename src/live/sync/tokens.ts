import { spawnSync } from "node:child_process";
import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isSendable } from "../../agent/http/credential.ts";
import { RosterError } from "../../directory/errors.ts";
import { nearest } from "../../directory/explain/fields.ts";
import { isRecord } from "../../directory/formats.ts";
import { readSettings } from "../../directory/settings.ts";
import { plural } from "../../directory/text.ts";

const isInRepository = (folder: string): boolean =>
  existsSync(join(folder, ".git")) || (dirname(folder) !== folder && isInRepository(dirname(folder)));

/** Throws unless the file is outside every repository, or git says that it is ignored and not tracked. */
function expectUntracked(path: string): void {
  // A pipe, such as a password manager's output, is in no repository.
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return;
  const real = realpathSync(path);
  if (!isInRepository(dirname(real))) return;
  const { status } = spawnSync("git", ["check-ignore", "--quiet", "--", `./${basename(real)}`], { cwd: dirname(real) });
  if (status === 0) return;
  const fault =
    status === 1 ? "git tracks it, or would" : "it is in a repository, and git could not say that it is ignored";
  throw new RosterError(
    `${path} was not used: ${fault}. Move it out of the repository, or add it to .gitignore. If it was ever committed, revoke its tokens.`,
  );
}

/** The tokens by agent, and a note on any key that is no agent's id. Such a key may be a token, so it is not shown. */
export function readTokens(path: string, ids: readonly string[]): { tokens: Map<string, string>; notes: string[] } {
  expectUntracked(path);
  // As typed: YAML would make another number of 0123 or of twenty digits.
  const data = readSettings(path, { textOnly: true }).data ?? {};
  if (!isRecord(data)) throw new RosterError(`${path} must hold lines of the form \`agent-id: "token"\`.`);

  const known = new Set(ids);
  const tokens = new Map<string, string>();
  for (const [id, value] of Object.entries(data).filter(([key]) => known.has(key))) {
    if (value === null) continue;
    if (typeof value !== "string" || !isSendable(value.trim())) {
      throw new RosterError(`${path}: the token of ${id} must be one line of ASCII text, in straight quotes.`);
    }
    if (value.trim()) tokens.set(id, value.trim());
  }

  const strays = Object.keys(data).filter((key) => !known.has(key));
  if (strays.length === 0) return { tokens, notes: [] };
  const unserved = ids.filter((id) => !tokens.has(id));
  const meant = strays.slice(0, 5).flatMap((key) => nearest(key, unserved) ?? []);
  const guess = meant.length > 0 ? ` Did you mean ${meant.join(", ")}?` : "";
  return { tokens, notes: [`${path} has ${plural(strays.length, "key")} that no listed agent has as its id.${guess}`] };
}
