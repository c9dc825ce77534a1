// A plain agent takes text and gives text. The manifest describes it as a class too, so every view has one shape.
import { digest } from "./digest.ts";
import type { Spec } from "./spec.ts";

export const TEXT_CLASS = "Text";

const json_schema = {
  type: "object",
  additionalProperties: false,
  required: ["schema_class", "text"],
  properties: { schema_class: { enum: [TEXT_CLASS] }, text: { type: "string" } },
};
const schemas = { [TEXT_CLASS]: { digest: digest(json_schema), json_schema } };

export const textInstance = (text: string) => ({ schema_class: TEXT_CLASS, text });

export type About = Partial<Pick<Spec, "version" | "description" | "title" | "domains" | "icon" | "color">>;

export function plainSpec(agent_id: string, protocol: string, about: About): Spec {
  const { version = "", description = "", ...extra } = about;
  return {
    contract_version: null,
    agent_id,
    version,
    description,
    action_class: "advise",
    accepts: [TEXT_CLASS],
    payload: TEXT_CLASS,
    grounding_mode: null,
    derivations: {},
    schemas,
    models: [],
    protocol,
    ...extra,
  };
}
