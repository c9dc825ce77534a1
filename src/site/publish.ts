// Writes a catalogue into a folder that may hold other people's files.
import { existsSync, mkdirSync, readdirSync, readFileSync, rename, rmSync, writeFile } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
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

const [write, move] = [promisify(writeFile), promisify(rename)];

/** Files in flight. The disk works on other threads while the next page is rendered. */
const LANES = 16;

/** Replaces each file whole. There is no fsync, which would take most of the run to protect what can be built again. */
export async function writeFiles(out: string, files: Generator<[path: string, content: string]>): Promise<Set<string>> {
  const written = new Set<string>();
  const folders = new Set<string>();
  async function lane(_: unknown, number: number): Promise<void> {
    for (const [path, content] of files) {
      const target = join(out, path);
      const folder = dirname(target);
      const draft = join(folder, `.draft-${process.pid}-${number}`);
      try {
        if (!folders.has(folder)) mkdirSync(folder, { recursive: true });
        folders.add(folder);
        await write(draft, content);
        await move(draft, target);
      } catch (cause) {
        if (existsSync(draft)) rmSync(draft);
        throw new RosterError(`Cannot write ${target}: ${describeError(cause).replace(/^.*: /s, "")}.`, { cause });
      }
      written.add(path);
    }
  }
  await Promise.all(Array.from({ length: LANES }, lane));
  return written;
}

/** Removes the pages of entries that are gone, and counts them. */
export function removeOldPages(out: string, written: Set<string>): number {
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
