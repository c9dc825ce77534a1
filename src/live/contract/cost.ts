// A deadline costs a thread for each check. Most schemas can be shown to need none.
import { member } from "../json.ts";

const WEIGHT_LIMIT = 5000;
const LOCAL_REFERENCE = /^#\/(\$defs|definitions)\/(\w+)$/;
// Anchored, with no group, no alternative and at most one quantifier: nothing to backtrack through.
const LINEAR_PATTERN = /^\^[^(|*+?{]*(?:[*+?{][^(|*+?{]*)?$/;
const UNBOUNDED = new Set(["patternProperties", "uniqueItems", "$id"]);

/**
 * A bound on the steps that a schema can spend on each character of a value: its size with every reference written
 * out. Infinity if there may be none. It takes any key for a keyword, which can only err towards Infinity.
 */
export function weightOf(root: Record<string, unknown>): number {
  const pending: unknown[] = [{ ...root, $id: undefined }];
  let weight = 0;
  while (pending.length > 0) {
    const node = pending.pop();
    if (typeof node !== "object" || node === null) continue;
    for (const [key, value] of Object.entries(node)) {
      if (++weight > WEIGHT_LIMIT || (UNBOUNDED.has(key) && value)) return Infinity;
      if (typeof value !== "string") pending.push(value);
      else if (key === "pattern") weight += LINEAR_PATTERN.test(value) ? value.length : Infinity;
      else if (key === "$ref") {
        const [, section, name = ""] = LOCAL_REFERENCE.exec(value) ?? [];
        if (!section) return Infinity;
        pending.push(member(root[section], name));
      }
    }
  }
  return weight;
}
