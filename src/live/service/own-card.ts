import type { Spec } from "../contract/spec.ts";
import type { Manifest } from "../registry/listing.ts";

const MANIFEST_EXTENSION = "https://w3id.org/data-director/a2a/manifest/v0";

function skillOf({ agent_id, description, protocol, grounding_mode, accepts, requirement_ids = [] }: Spec) {
  const kind = protocol ? ["plain", `protocol:${protocol}`] : ["data-director", `grounding:${grounding_mode}`];
  const tags = [...kind, ...accepts.map((name) => `accepts:${name}`), ...requirement_ids];
  return { id: agent_id, name: agent_id, description, tags };
}

/** Roster's own A2A card, with the keys of both 1.0 and 0.3, so that a client of either can read it. */
export function ownCard({ agents }: Manifest, baseUrl: string) {
  const url = `${baseUrl}/a2a`;
  return {
    name: "Roster",
    description: "Calls the agents of a live registry behind a policy. Each skill is one agent.",
    version: "1",
    supportedInterfaces: ["1.0", "0.3"].map((protocolVersion) => ({
      url,
      protocolBinding: "JSONRPC",
      protocolVersion,
    })),
    url,
    protocolVersion: "0.3.0",
    preferredTransport: "JSONRPC",
    capabilities: {
      streaming: false,
      extensions: [{ uri: MANIFEST_EXTENSION, description: "The manifest.", required: false, params: { agents } }],
    },
    securitySchemes: { bearer: { type: "http", scheme: "bearer", httpAuthSecurityScheme: { scheme: "bearer" } } },
    securityRequirements: [{ schemes: { bearer: { list: [] } } }],
    security: [{ bearer: [] }],
    defaultInputModes: ["application/json", "text/plain"],
    defaultOutputModes: ["application/json", "text/plain"],
    skills: agents.map(skillOf),
  };
}
