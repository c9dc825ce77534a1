import { fieldPaths } from "./explain/schema.ts";
import type { Kind } from "./formats.ts";
import { schemas } from "./generated/schemas.ts";

/** A valid entry as the index holds it. Text is smaller than objects, and crosses between threads sooner. */
export interface Item {
  kind: Kind;
  id: string;
  json: string;
}

const keysOf = (kind: Kind): string[] => fieldPaths(schemas[kind]).map((path) => String(path.at(-1)));
const KEYS = { agent: keysOf("agent"), skill: keysOf("skill") };

/** `JSON.stringify` writes keys in the order of its list, at every depth. */
export const itemJson = (kind: Kind, data: object): string => JSON.stringify(data, KEYS[kind]);
