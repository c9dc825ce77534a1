import { hasRealHost } from "../../directory/addresses.ts";
import { CARD_SECONDS, type FetchedCard, fetchCard, findCard } from "../card/fetch.ts";
import type { Card } from "../card/read.ts";
import { authOf } from "../card/security.ts";
import { AgentError, attempt } from "../errors.ts";
import { type Exchange, within } from "../http/client.ts";
import type { Auth } from "../http/credential.ts";
import { addressOf } from "../http/guard.ts";
import { type Target, targetOf } from "../target.ts";
import { checkMatch, checkReadCard, checkUnreadCard, checkUrl } from "./card-checks.ts";
import { type Check, failure, skip } from "./checks.ts";
import type { Subject } from "./subject.ts";

export interface DiscoveryOptions extends Omit<Exchange, "deadline"> {
  token?: string | undefined;
  model?: string | undefined;
  /** For each turn. A card has at most `CARD_SECONDS`. */
  seconds?: number | undefined;
}

interface Discovery {
  checks: Check[];
  card?: Card | undefined;
  /** There if the agent may be called. */
  target?: Target;
  auth?: Auth | undefined;
}

async function checkCardOf(
  subject: Subject,
  options: DiscoveryOptions,
): Promise<{ checks: Check[]; fetched?: FetchedCard }> {
  const { cardUrl, author, auth, agent } = subject;
  if (cardUrl === undefined) return { checks: [] };
  const { seconds = CARD_SECONDS, transport, observe } = options;
  const exchange = { deadline: within(Math.min(seconds, CARD_SECONDS)), transport, observe };
  // Trinity reads a descriptor's card_url and nothing else, so only the user's own address is searched.
  const get = author === "user" ? findCard : fetchCard;
  const fetched = await attempt(() => get(addressOf(cardUrl, author, subject), exchange));
  if (fetched instanceof AgentError) return { checks: checkUnreadCard(fetched) };
  return {
    checks: [...checkReadCard(fetched, cardUrl, auth), ...(agent ? checkMatch(agent, fetched.card) : [])],
    fetched,
  };
}

/** Everything short of a call: reads and checks the card, and works out where a turn would go. */
export async function discover(subject: Subject, options: DiscoveryOptions): Promise<Discovery> {
  const { protocol, cardUrl, endpoint, author, agent } = subject;
  const { token, model } = options;
  if (agent && author !== "user" && !hasRealHost(agent)) {
    const message = "The host is not real yet, so it was not contacted";
    const fix = "Put the real host in the descriptor. To check an agent on this machine, give its address with --url.";
    return { checks: [skip(cardUrl ? "card-reachable" : "send", message, fix)] };
  }
  const { checks, fetched } = await checkCardOf(subject, options);
  if (!fetched && !endpoint) return { checks };

  const card = fetched?.card;
  const declared = card?.security.schemes.length ? authOf(card.security) : undefined;
  const auth = subject.auth ?? declared ?? (token ? { scheme: "bearer" } : undefined);
  const target = await attempt(() => {
    const address = endpoint ? addressOf(endpoint, author, subject) : undefined;
    return targetOf({ protocol, endpoint: address, card: fetched, auth, token, model, prefer: "0.3" });
  });
  if (target instanceof AgentError) return { checks: [...checks, failure(card ? "card-url" : "send", target)] };
  if (!fetched) return { checks, target, auth };

  const approved = auth && auth.scheme !== "none" && !endpoint ? fetched.address.url.origin : undefined;
  const url = checkUrl(target, fetched, approved);
  return { checks: [...checks, url], ...(url.status === "pass" && { card, target, auth }) };
}
