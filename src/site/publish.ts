// Writes a catalogue into a folder that may hold other people's files.
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describeError, RosterError } from "../directory/errors.ts";

/** A page ends with its own path, so neither a page written by hand nor a renamed copy is taken for one of ours. */
const signature = (path: string): string => `<!-- Written by roster site: ${path} -->`;

export const signed = (path: string, html: string): string => `${html}\n${signature(path)}\n`;

const isOurs = (out: string, path: string): boolean => readFileSync(join(out, path), "utf8").includes(signature(path));

export function checkFolder(out: string): void {
  if (existsSync(join(out, "index.html")) && !isOurs(out, "index.html")) {
    throw new RosterError(
      `${join(out, "index.html")} is not a catalogue's home page. Move it away, or give another --out.`,
    );
  }
}

/** Replaces each file whole, then removes the pages of entries that are gone, and counts those. */
export function publish(out: string, files: Iterable<[path: string, content: string]>): number {
  const written = new Set<string>();
  const folders = new Set<string>();
  // No fsync, unlike `writeAtomically`: it would take most of the run, to protect files that can be built again.
  const draft = join(out, `.draft-${process.pid}`);
  for (const [path, content] of files) {
    const target = join(out, path);
    try {
      if (!folders.has(dirname(path))) mkdirSync(dirname(target), { recursive: true });
      writeFileSync(draft, content);
      renameSync(draft, target);
    } catch (cause) {
      if (existsSync(draft)) rmSync(draft);
      throw new RosterError(`Cannot write ${target}: ${describeError(cause).replace(/^.*: /s, "")}.`, { cause });
    }
    folders.add(dirname(path));
    written.add(path);
  }

  const gone = ["agents", "skills"]
    .filter((folder) => existsSync(join(out, folder)))
    .flatMap((folder) =>
      readdirSync(join(out, folder), { withFileTypes: true })
        .filter((file) => file.isFile() && file.name.endsWith(".html"))
        .map(({ name }) => `${folder}/${name}`),
    )
    .filter((path) => !written.has(path) && isOurs(out, path));
  for (const path of gone) rmSync(join(out, path));
  return gone.length;
}
