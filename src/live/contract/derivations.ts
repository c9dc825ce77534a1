import { isObject, member } from "../json.ts";
import type { JsonSchema } from "./schema.ts";

const DEFINITIONS = "#/$defs/";
// A schema that is still wrapped after this many steps refers to itself.
const UNWRAP_LIMIT = 32;

/** The schema of the object that a property holds, through references, lists and "or null". */
export function unwrap(property: unknown, root: JsonSchema): unknown {
  let node = property;
  for (let step = 0; step < UNWRAP_LIMIT && isObject(node); step++) {
    const { $ref, items, anyOf } = node;
    const arms = Array.isArray(anyOf) ? anyOf.filter((arm) => member(arm, "type") !== "null") : [];
    if (typeof $ref === "string" && $ref.startsWith(DEFINITIONS))
      node = member(root.$defs, $ref.slice(DEFINITIONS.length));
    else if (items !== undefined) node = items;
    else if (arms.length === 1) node = arms[0];
    else return node;
  }
  return undefined;
}

function isDerivation(property: unknown): boolean {
  const arms = member(property, "anyOf");
  return [property, ...(Array.isArray(arms) ? arms : [])].some(
    (arm) => member(arm, "$ref") === `${DEFINITIONS}Derivation`,
  );
}

/** Why a derivation does not fit the payload's schema; undefined if it does. */
export function derivationFault(path: string, recordedIn: string | null, payload: JsonSchema): string | undefined {
  const segments = path.split(".");
  const field = segments.pop() ?? "";
  const parent = segments.reduce<unknown>(
    (node, name) => unwrap(member(member(node, "properties"), name), payload),
    payload,
  );
  const siblings = member(parent, "properties");
  if (member(siblings, field) === undefined) return "names no field of the payload";
  if (recordedIn === null || isDerivation(member(siblings, recordedIn))) return undefined;
  return `is recorded in \`${recordedIn}\`, which is not a Derivation field beside it`;
}
