import type { Path } from "../findings.ts";

/** The part of JSON Schema that messages and docs are written from. */
export interface Schema {
  description?: string;
  type?: string;
  const?: string;
  enum?: string[];
  pattern?: string;
  maxLength?: number;
  required?: string[];
  properties?: Record<string, Schema>;
  items?: Schema;
  $ref?: string;
  $defs?: Record<string, Schema>;
}

export function schemaAt(root: Schema, path: Path): Schema {
  let schema = root;
  for (const step of path) {
    const next = (typeof step === "number" ? schema.items : schema.properties?.[step]) ?? {};
    schema = { ...root.$defs?.[next.$ref?.replace("#/$defs/", "") ?? ""], ...next };
  }
  return schema;
}

/** The path of every field, parents first. A list's items stand at index 0. */
export function fieldPaths(schema: Schema, path: Path = []): Path[] {
  if (schema.items) return fieldPaths(schema.items, [...path, 0]);
  return Object.entries(schema.properties ?? {}).flatMap(([key, child]) => [
    [...path, key],
    ...fieldPaths(child, [...path, key]),
  ]);
}
