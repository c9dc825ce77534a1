import { AgentError, attempt, shown } from "../errors.ts";
import { expectSuccess, isHtml, jsonOf, textOf } from "../http/answer.ts";
import { type Answer, type Exchange, MIB, request } from "../http/client.ts";
import { type Address, follow } from "../http/guard.ts";
import { type Card, readCard } from "./read.ts";

export const CARD_LIMIT = MIB;
export const CARD_SECONDS = 10;
const PATHS = ["/.well-known/agent-card.json", "/.well-known/agent.json"];

export interface FetchedCard {
  card: Card;
  /** The address that gave the card, before any redirect. */
  address: Address;
  /** The card as it was sent. */
  text: string;
  answer: Answer;
}

/** Fetches the card at exactly this address, as Trinity does: with no credential and no `A2A-Version`. */
export async function fetchCard(address: Address, exchange: Exchange): Promise<FetchedCard> {
  const answer = expectSuccess(await request(address, { ...exchange, limit: CARD_LIMIT }));
  const source = shown(answer.address.url);
  if (isHtml(answer)) {
    throw new AgentError("html", `${source} is not an agent card: it is an HTML page, where JSON was due`, answer);
  }
  return { card: readCard(jsonOf(answer), source), address, text: textOf(answer), answer };
}

/** The paths where the card of a URL may be, likeliest first. */
function pathsFor({ pathname }: URL): string[] {
  const wellKnown = PATHS.find((path) => pathname.endsWith(path));
  if (!wellKnown && pathname.endsWith(".json")) return [pathname];
  const base = wellKnown ? pathname.slice(0, -wellKnown.length) : pathname.replace(/\/$/, "");
  const below = PATHS.map((path) => base + path);
  return [...new Set(wellKnown ? [pathname, ...below] : [...below, pathname])];
}

/** Fetches a card from its own address or from an agent's base URL, trying both well-known paths. */
export async function findCard(address: Address, exchange: Exchange): Promise<FetchedCard> {
  const { origin, search } = address.url;
  const failures: AgentError[] = [];
  for (const path of pathsFor(address.url)) {
    const found = await attempt(() => fetchCard(follow(address, origin + path + search), exchange));
    if (!(found instanceof AgentError)) return found;
    if (!found.answered || found.fault === "too-large") throw found;
    failures.push(found);
  }
  // A home page says less about the missing card than the 404 does.
  throw failures.find(({ status, fault }) => status !== 404 && fault !== "html") ?? failures[0];
}
