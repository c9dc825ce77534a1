import { hasRealHost } from "../../directory/addresses.ts";
import { describeError } from "../../directory/errors.ts";
import type { Agent } from "../../directory/formats.ts";
import { hider } from "../../directory/secrets.ts";
import { printable } from "../../directory/text.ts";
import { CARD_SECONDS, type FetchedCard, fetchCard, findCard } from "../card/fetch.ts";
import { authOf } from "../card/security.ts";
import { AgentError, attempt, excerpt } from "../errors.ts";
import { type Exchange, within } from "../http/client.ts";
import { addressOf } from "../http/guard.ts";
import { type Target, targetOf } from "../target.ts";
import { checkCalls } from "./calls.ts";
import { checkMatch, checkReadCard, checkUnreadCard, checkUrl } from "./card-checks.ts";
import { CHECKS, type Check, type CheckId, complete, failure, skip } from "./checks.ts";
import { type Subject, subjectOf } from "./subject.ts";

export const TURN_SECONDS = 60;
export const PROMPT = "This is a connection check from Roster. Please reply with one short sentence.";

export interface ProbeOptions extends Omit<Exchange, "deadline"> {
  token?: string | undefined;
  model?: string | undefined;
  text?: string | undefined;
  /** For each turn. A card has at most `CARD_SECONDS`. */
  seconds?: number | undefined;
}

interface Discovery {
  checks: Check[];
  card?: FetchedCard | undefined;
  /** There if the agent may be called. */
  target?: Target;
  auth?: Subject["auth"];
}

const cardPlan = ({ cardUrl, agent }: Subject): CheckId[] =>
  cardUrl === undefined ? [] : [...CHECKS.card, ...(agent ? CHECKS.match : [])];

/** Everything short of a call: reads and checks the card, and works out where a turn would go. */
async function discover(subject: Subject, { token, model, seconds, ...wiring }: ProbeOptions): Promise<Discovery> {
  const { protocol, cardUrl, author, agent } = subject;
  if (agent && author !== "user" && !hasRealHost(agent)) {
    const fix = "Put the real host in the descriptor. To check an agent on this machine, give its address with --url.";
    return {
      checks: [skip(cardUrl ? "card-reachable" : "send", "The host is not real yet, so it was not contacted", fix)],
    };
  }
  const exchange = { ...wiring, deadline: within(Math.min(seconds ?? CARD_SECONDS, CARD_SECONDS)) };
  // Trinity reads a descriptor's card_url and nothing else, so only the user's own address is searched.
  const get = author === "user" ? findCard : fetchCard;
  const card =
    cardUrl === undefined ? undefined : await attempt(() => get(addressOf(cardUrl, author, subject), exchange));
  if (card instanceof AgentError) return { checks: checkUnreadCard(card) };

  const declared = card?.card.security.schemes.length ? authOf(card.card.security) : undefined;
  const auth = subject.auth ?? declared ?? (token ? { scheme: "bearer" } : undefined);
  const target = await attempt(() => {
    const endpoint = subject.endpoint === undefined ? undefined : addressOf(subject.endpoint, author, subject);
    return targetOf({ protocol, endpoint, card, auth, token, model, prefer: "0.3" });
  });
  if (!card) return target instanceof AgentError ? { checks: [failure("send", target)] } : { checks: [], target, auth };

  const approved = auth && auth.scheme !== "none" && !subject.endpoint ? card.address.url.origin : undefined;
  const url = checkUrl(target, approved);
  const checks = [
    ...checkReadCard(card, cardUrl ?? "", subject.auth),
    ...(agent ? checkMatch(agent, card.card) : []),
    url,
  ];
  return target instanceof AgentError || url.status === "fail" ? { checks } : { checks, card, target, auth };
}

/** Runs the conformance checklist, but for its first line: the descriptor is the caller's to validate. */
export async function probe(
  subject: Subject,
  options: ProbeOptions = {},
): Promise<{ checks: Check[]; reply?: string }> {
  const { seconds = TURN_SECONDS, text = PROMPT, token, transport, observe } = options;
  const { checks, card, target, auth } = await discover(subject, options);
  const exchange = (): Exchange => ({ deadline: within(seconds), transport, observe });
  const called = target && (await checkCalls({ target, card: card?.card, auth, text, exchange }));

  const plan = [
    ...cardPlan(subject),
    ...CHECKS.turn,
    ...(subject.protocol === "a2a" ? CHECKS.rpc : []),
    ...CHECKS.operator,
  ];
  // A card, or the answer to a request with no credential, may hold the real one too.
  const hide = hider(token?.trim());
  const safe = ({ message, fix, ...check }: Check): Check => ({
    ...check,
    message: printable(hide(message)),
    ...(fix && { fix: printable(hide(fix)) }),
  });
  return { checks: complete(plan, [...checks, ...(called?.checks ?? [])]).map(safe), reply: called?.reply };
}

/** The checks of a descriptor's card alone. It sends no credential, runs no turn and never throws. */
export async function checkCard(
  agent: Agent,
  { allowPrivate, ...options }: Pick<ProbeOptions, "seconds" | "transport"> & { allowPrivate?: boolean } = {},
): Promise<Check[]> {
  const subject = subjectOf(agent, allowPrivate);
  if (subject.cardUrl === undefined) return [skip("card-reachable", "The agent has no A2A card to check")];
  try {
    const checks = complete(cardPlan(subject), (await discover(subject, options)).checks);
    return checks.map((check) => ({ ...check, message: printable(check.message) }));
  } catch (error) {
    return [skip("card-reachable", `Roster could not check the card: ${printable(excerpt(describeError(error)))}`)];
  }
}
