import type { Agent } from "./generated/agent.ts";
import type { Config } from "./generated/config.ts";
import { schemas } from "./generated/schemas.ts";
import type { Skill } from "./generated/skill.ts";

export type { Agent, Config, Skill };
export type Kind = "agent" | "skill";

/** A valid descriptor. `file` is its path from the directory's root, with forward slashes. */
export type Entry = { kind: "agent"; file: string; data: Agent } | { kind: "skill"; file: string; data: Skill };

export interface Index {
  schema: "roster.index/v1";
  digest: string;
  agents: Agent[];
  skills: Skill[];
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** The value at a path in data of any shape, if there is one. */
export function valueAt(data: unknown, path: readonly (string | number)[]): unknown {
  let value = data;
  for (const step of path)
    value = typeof value === "object" ? (value as Record<string, unknown> | null)?.[step] : undefined;
  return value;
}

export const PROTOCOLS = schemas.agent.properties.protocol.enum as Agent["protocol"][];

export const ID = new RegExp(schemas.agent.$defs.id.pattern);
