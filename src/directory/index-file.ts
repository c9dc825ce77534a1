import { hash } from "node:crypto";
import { RosterError } from "./errors.ts";
import type { Schema } from "./explain/schema.ts";
import { type Agent, type Entry, type Index, isRecord, type Kind, type Skill } from "./formats.ts";
import { schemas } from "./generated/schemas.ts";
import { shapeErrorsOf } from "./inspect.ts";
import { readText } from "./read.ts";
import { compareText, printable, shorten } from "./text.ts";
import { writeAtomically } from "./write.ts";

export const INDEX_LIMIT = 256 * 2 ** 20;
const FORMAT = "roster.index/v1";

function inSchemaOrder(value: unknown, { items, properties }: Schema): unknown {
  if (items?.properties) return (value as unknown[]).map((item) => inSchemaOrder(item, items));
  if (!properties) return value;
  const ordered: Record<string, unknown> = {};
  for (const key in properties) {
    const child = (value as Record<string, unknown>)[key];
    if (child !== undefined) ordered[key] = inSchemaOrder(child, properties[key] as Schema);
  }
  return ordered;
}

const digestOf = (agents: unknown, skills: unknown): string =>
  `sha256:${hash("sha256", JSON.stringify({ agents, skills }))}`;

/** The same entries give the same index, whatever their order and the order of their keys. */
export function buildIndex(entries: readonly Entry[]): Index {
  const items = (wanted: Kind): unknown[] =>
    entries
      .filter(({ kind }) => kind === wanted)
      .sort((a, b) => compareText(a.data.id, b.data.id))
      .map(({ data }) => inSchemaOrder(data, schemas[wanted]));
  const agents = items("agent") as Agent[];
  const skills = items("skill") as Skill[];
  return { schema: FORMAT, digest: digestOf(agents, skills), agents, skills };
}

export const indexText = (index: Index): string => `${JSON.stringify(index)}\n`;

export const writeIndex = (path: string, index: Index): void => writeAtomically(path, indexText(index));

/** An index with its valid items, and a sentence for each thing wrong with it. It throws if the text is no index at all. */
export function parseIndex(text: string, source: string): { index: Index; problems: string[] } {
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch {
    // The parser's message quotes the text.
    throw new RosterError(`${source} is not JSON, so it is not an index. Is it whole?`);
  }
  if (shapeErrorsOf("indexFrame", data)) {
    const format = isRecord(data) && /^roster\.index\/v\d{1,4}$/.test(String(data.schema)) ? data.schema : FORMAT;
    const why =
      format === FORMAT
        ? `it needs \`schema: "${FORMAT}"\`, \`digest\`, \`agents\` and \`skills\``
        : `its format is ${format}; upgrade Roster`;
    throw new RosterError(`${source} is not a ${FORMAT} index: ${why}.`);
  }
  const { digest, agents, skills } = data as Index;
  const problems: string[] = [];
  const valid = <Item extends { id: string }>(kind: Kind, items: Item[]): Item[] => {
    const ids = new Set<string>();
    return items.filter((item, at) => {
      const [error] = shapeErrorsOf(kind, item) ?? [];
      if (!error && ids.size < ids.add(item.id).size) return true;
      const name = typeof item?.id === "string" ? ` (${printable(shorten(item.id, 64))})` : "";
      const place = [error?.instancePath.slice(1).replaceAll("/", "."), error?.params.missingProperty]
        .filter(Boolean)
        .join(".");
      problems.push(
        `${kind}s[${at}]${name} ${error ? `is not a valid ${kind}${place && `: see its \`${place}\``}` : "repeats an id"}.`,
      );
      return false;
    });
  };
  const index: Index = { schema: FORMAT, digest, agents: valid("agent", agents), skills: valid("skill", skills) };
  // Items are checked first, so nothing of unbounded depth is serialised.
  if (!problems.length && digestOf(agents, skills) !== digest)
    problems.push("The digest does not match the entries: the file was edited after it was built.");
  return { index, problems };
}

/** Reads an index and checks its shape, its items and its digest. */
export function readIndex(path: string): Index {
  const { index, problems } = parseIndex(readText(path, INDEX_LIMIT), path);
  if (problems.length > 0) throw new RosterError(`${path}: ${problems.slice(0, 10).join(" ")}`);
  return index;
}
