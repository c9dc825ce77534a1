// The commands that pages offer to copy. Whatever a descriptor holds reaches the program as one plain argument.
import type { Agent, Skill } from "../directory/formats.ts";

const TOKEN = "$ROSTER_AGENT_TOKEN";
const HELLO = { kind: "text", text: "Hello" };

const quoted = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

/** Only visible ASCII stays, less the backslash that fish reads inside quotes and the braces that curl expands. */
const quotedUrl = (url: string): string =>
  quoted((URL.parse(url)?.href ?? url).toWellFormed().replace(/[^!-~]|[\\{}]/gu, encodeURIComponent));

const curl = (url: string): string => `curl ${/[[\]]/.test(url) ? "--globoff " : ""}${quotedUrl(url)}`;

const BODIES: Record<Agent["protocol"], (id: string) => object> = {
  a2a: () => ({
    jsonrpc: "2.0",
    id: 1,
    method: "message/send",
    params: {
      message: { kind: "message", role: "user", messageId: "hello-1", parts: [HELLO] },
      configuration: { blocking: true },
    },
  }),
  "openai-chat": (id) => ({ model: id, messages: [{ role: "user", content: HELLO.text }] }),
  rest: () => ({ input: HELLO.text }),
  trinity: () => ({ parts: [HELLO] }),
};

export const cardCommand = curl;

/** One turn. With no `endpoint`, the reader puts the one from the agent's card in `AGENT_URL`. */
export function turnCommand({ id, protocol, auth }: Agent, endpoint: string | undefined): string {
  const credential = {
    bearer: [`-H "Authorization: Bearer ${TOKEN}"`],
    api_key: [`-H ${quoted(`${auth.header ?? "X-API-Key"}: `)}"${TOKEN}"`],
    none: [],
  };
  return [
    endpoint ? curl(endpoint) : 'curl "$AGENT_URL"',
    ...credential[auth.scheme],
    "-H 'Content-Type: application/json'",
    `-d ${quoted(JSON.stringify(BODIES[protocol](id)))}`,
  ].join(" \\\n  ");
}

export const cloneCommand = (repo: Skill["source"]["repo"]): string => `git clone ${quotedUrl(repo)}`;
