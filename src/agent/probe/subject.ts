import type { Agent } from "../../directory/formats.ts";
import type { Auth } from "../http/credential.ts";
import type { Author } from "../http/guard.ts";
import type { Protocol } from "../target.ts";

/** The agent to probe. */
export interface Subject {
  protocol: Protocol;
  cardUrl?: string | undefined;
  endpoint?: string | undefined;
  author: Author;
  allowPrivate?: boolean | undefined;
  /** Left out, it is what the card declares. */
  auth?: Auth | undefined;
  /** The descriptor that the card must agree with. */
  agent?: Agent | undefined;
}

/** The agent at an address that the user gave: a card for A2A, else the endpoint. */
export const subjectAt = (url: string, protocol: Protocol): Subject => ({
  protocol,
  author: "user",
  [protocol === "a2a" ? "cardUrl" : "endpoint"]: url,
});

/** The agent of a descriptor. Only A2A has any use for a card. */
export function subjectOf(agent: Agent, allowPrivate?: boolean): Subject {
  const { protocol, discovery, auth } = agent;
  const cardUrl = protocol === "a2a" ? discovery.card_url : undefined;
  return { protocol, cardUrl, endpoint: discovery.endpoint, author: "stranger", allowPrivate, auth, agent };
}

/** The same agent at an address that the user gave: its card's, if it has a card, else its endpoint's. */
export function relocated({ cardUrl, endpoint, ...subject }: Subject, url: string): Subject {
  return { ...subject, author: "user", [cardUrl ? "cardUrl" : "endpoint"]: url };
}
