import { type CheckedFile, type CheckOptions, checkFiles, loadExplainer } from "./check.ts";
import { readConfig } from "./config.ts";
import { compareFindings, type Finding, hasErrors, type Problem, revealsSecret } from "./findings.ts";
import type { Config, Entry } from "./formats.ts";
import { decode } from "./read.ts";
import { findRoot } from "./root.ts";
import { checkAcross, type Lateness } from "./rules/across.ts";
import { compareText } from "./text.ts";
import { contentOf, type Listed, listFiles } from "./walk.ts";

export interface Directory {
  root: string;
  config: Config;
  /** How many descriptors there are, valid or not. */
  count: number;
  /** The valid ones, sorted by file. */
  entries: Entry[];
  findings: Finding[];
}

/** A thread pays for its start from about this many files. */
const FILES_PER_THREAD = 2000;

/** Checks each file by itself. */
export async function scan(files: readonly Listed[], options: CheckOptions): Promise<CheckedFile[]> {
  const helpers = Math.floor(files.length / FILES_PER_THREAD);
  return helpers
    ? (await import("./threads.ts")).checkFilesInThreads(files, options, helpers)
    : checkFiles(files, options);
}

/** The files' own findings and those between them, in order. `read` gives a file's content again, to locate the latter. */
export async function allFindings(
  files: readonly CheckedFile[],
  read: (file: string) => Uint8Array | string,
  lateness?: Lateness,
): Promise<Finding[]> {
  const clashes: Map<string, Problem[]> = checkAcross(
    files.flatMap(({ claims }) => claims ?? []),
    lateness,
  );
  const explain = clashes.size > 0 ? (await loadExplainer()).explain : undefined;
  const findings = files.flatMap(({ file, claims, findings: own }) => {
    const problems = clashes.get(file);
    if (!problems || !explain) return own;
    // Only what could be parsed is read again: anything else may be a link, or past a limit.
    const content = claims?.parsed ? read(file) : "";
    const text = (typeof content !== "string" && decode(content)) || "";
    return [...own, ...explain({ file, text, problems }, { withhold: own.some(revealsSecret) }).findings];
  });
  return findings.sort(compareFindings);
}

/** Reads and checks the directory at `root`, or the nearest above the working folder. */
export async function loadDirectory(root?: string): Promise<Directory> {
  const found = findRoot(root);
  const config = await readConfig(found);
  const files = await scan(listFiles(found), { root: found, config, keepData: true });
  const findings = await allFindings(files, (file) => contentOf(found, { file }));
  const invalid = new Set(findings.filter((finding) => hasErrors([finding])).map(({ file }) => file));
  const listed = files.filter(({ claims }) => claims);
  const entries = listed
    .filter(({ file }) => !invalid.has(file))
    .map(({ file, claims, data }) => ({ kind: claims?.kind, file, data }) as unknown as Entry)
    .sort((a, b) => compareText(a.file, b.file));
  return { root: found, config, count: listed.length, entries, findings };
}
