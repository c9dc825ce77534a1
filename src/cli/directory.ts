import { join, relative, resolve, sep } from "node:path";
import { RosterError } from "../directory/errors.ts";
import { hasErrors } from "../directory/findings.ts";
import type { Item } from "../directory/item.ts";
import { type Directory, loadDirectory, readDirectory } from "../directory/load.ts";
import { printFindings, printTally } from "./findings.ts";
import { printJson } from "./output.ts";

export const openDirectory = ({ root }: { root?: string }): Promise<Directory> => loadDirectory(root);

/** For a command that must not act on an invalid registry: it reports the findings, sets status 1 and gives nothing. */
export async function openValidDirectory({
  root,
  json,
}: {
  root?: string;
  json?: boolean;
}): Promise<(Directory & { items: Item[] }) | undefined> {
  const directory = await readDirectory(root);
  const { count, findings } = directory;
  if (!hasErrors(findings)) return directory;
  if (json) printJson({ entries: count, findings });
  else {
    printFindings(findings);
    printTally(count, findings);
  }
  process.exitCode = 1;
  return undefined;
}

/** Where a command writes: `--out`, or its usual place under the root. It is never the root itself or among the entries. */
export function outPath(root: string, given: string | undefined, usual: string): string {
  const out = resolve(given ?? join(root, usual));
  if (["", "registry"].includes(relative(root, out).split(sep)[0] as string)) {
    throw new RosterError("Give an --out that is neither the root nor in registry/, which holds only entries.");
  }
  return out;
}
