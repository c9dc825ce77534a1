import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "./measure.ts";

const WORDS = `beam tide soil orbit genome crystal plasma climate protein seismic neutron lattice aerosol glacier
  catalyst polymer spectrum canopy reactor isotope enzyme quasar sediment turbine membrane alloy pollen vortex
  résumé survey model scan sample archive forecast pipeline detector notebook calibration uncertainty`.split(/\s+/);

/** A valid registry of `count` agents that vary in length, layout and wording. The same count gives the same files. */
export function generateRegistry(count: number, { warnEvery = 0 } = {}): string {
  const root = scratch();
  mkdirSync(join(root, "registry/agents"), { recursive: true });
  let seed = count;
  const below = (limit: number): number => {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  };
  const word = (): string => WORDS[below(WORDS.length)] as string;
  const words = (least: number, most: number): string[] =>
    Array.from({ length: least + below(most - least + 1) }, word);

  for (let n = 0; n < count; n++) {
    const id = `${word()}-${word()}-${n}`.replaceAll("é", "e");
    const host = `https://${id}.lab-${below(500)}.example.org`;
    const origin = n % warnEvery === 0 ? "https://YOUR-HOST" : host;
    const a2a = below(4) > 0;
    const domains = words(1, 4);
    const skills = words(1, 4).map(
      (_, at) => `  - id: task-${at}\n    description: Explains ${words(4, 10).join(" ")}.`,
    );
    const text = `${below(3) ? "" : "# Reviewed each spring.\n"}schema: trinity.hub.agent/v1
id: ${id}
name: ${words(2, 3).join(" ")} ${n}
owner: The ${words(1, 3).join(" ")} group
maintainers:
  - github: user-${below(count)}
    contact: team-${n}@example.org
type: external
protocol: ${a2a ? "a2a" : "rest"}
discovery:
  ${a2a ? `card_url: ${origin}/.well-known/agent-card.json` : `endpoint: ${origin}/ask`}
auth:
  scheme: ${below(5) ? "bearer   # handed to the operator" : "api_key\n  header: X-Lab-Key"}
domains:${below(2) ? ` [${domains.join(", ")}]` : domains.map((domain) => `\n  - ${domain}`).join("")}
description: >-
  Answers questions on ${words(4, 10).join(" ")},
  and checks ${words(3, 12).join(" ")}.
skills:
${skills.join("\n")}
${below(2) ? `homepage: ${host}/about\n` : ""}${below(2) ? 'icon: "🔬"\ncolor: "#0ea5e9"\n' : ""}status: pending
added: "2026-0${1 + below(9)}"
`;
    writeFileSync(join(root, `registry/agents/${id}.yaml`), text);
  }
  return root;
}

export const SKILLS = [{ id: "echo", description: "Echoes." }];

/** A registry of `count` agents that all live at one port of this machine. */
export function loopbackRegistry(count: number, port: number): string {
  const root = scratch();
  mkdirSync(join(root, "registry/agents"), { recursive: true });
  writeFileSync(join(root, "roster.config.yaml"), "allow_private_hosts: true\n");
  for (let n = 0; n < count; n++) {
    const descriptor = {
      schema: "trinity.hub.agent/v1",
      id: `agent-${n}`,
      name: `Agent ${n}`,
      owner: "Bench Group",
      maintainers: [{ github: "alice" }],
      type: "external",
      protocol: "a2a",
      discovery: { card_url: `https://127.0.0.1:${port}/${n}/card.json` },
      auth: { scheme: "bearer" },
      domains: ["tests"],
      description: "Echoes.",
      skills: SKILLS,
      status: "active",
      added: "2026-06",
    };
    writeFileSync(join(root, `registry/agents/agent-${n}.yaml`), JSON.stringify(descriptor));
  }
  return root;
}
