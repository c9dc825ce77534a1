import type { Card } from "../card/read.ts";
import { AgentError, excerpt } from "../errors.ts";
import type { Auth } from "../http/credential.ts";
import type { Target } from "../target.ts";
import { type Check, fail, failure, pass, skip, warn } from "./checks.ts";
import type { Trial } from "./trial.ts";

/** The agent that is called. */
export interface Callee {
  target: Target;
  card: Card | undefined;
  /** Undefined where nothing says whether the agent takes a credential. */
  auth: Auth | undefined;
}

const GIVE_TOKEN = "Set ROSTER_AGENT_TOKEN to a credential that the agent accepts.";
const COMPATIBILITY =
  "Switch 0.3 compatibility on, and add a 0.3 interface to the card. @a2a-js/sdk: legacyCompat: { enabled: true } " +
  "on jsonRpcHandler and agentCardHandler. Python a2a-sdk: enable_v0_3_compat=True.";

const SPEAKS_OF_AUTH =
  /unauth|auth(?:enticat|oriz|-required)|credential|forbidden|\btoken\b|api.?key|log.?in|sign.?in/i;

const speaksOfAuth = ({ answered, message }: AgentError): boolean =>
  answered && SPEAKS_OF_AUTH.test(message.replace(/^\S+/, ""));

/**
 * Whether an error says that the caller is not let in; not every server has the status for it. An agent that ran
 * and broke may speak of keys too, but those are its own.
 */
export function isAboutAuth(error: AgentError): boolean {
  const { fault, status = 0, rpcCode, message } = error;
  if (fault === "task") return message.includes("state auth-required");
  return fault === "unauthorized" || (status < 500 && rpcCode !== -32603 && speaksOfAuth(error));
}

export function checkSend({ refusal, onlyCurrent }: Trial, { target, card, auth }: Callee): Check {
  const { protocol, credential, dialect, model } = target;
  if (onlyCurrent) {
    const message = "The agent is alive, but does not speak the 0.3 contract that Trinity calls";
    return fail("send", `${message}: it refuses message/send and takes only A2A 1.0's SendMessage`, COMPATIBILITY);
  }
  if (refusal && !credential && isAboutAuth(refusal)) {
    if (auth?.scheme === "none") {
      return fail("send", "The scheme is none, but the agent asks for a credential", "Set the scheme that it expects.");
    }
    const doubt = dialect === "1.0" ? ". Its card offers only A2A 1.0, so it may refuse message/send" : "";
    return skip("send", `The agent is reachable, and needs a credential${doubt}`, GIVE_TOKEN);
  }
  if (refusal) {
    const needsModel = protocol === "openai-chat" && !model && /model/i.test(refusal.message);
    return needsModel ? fail("send", refusal.message, "Name a model with --model.") : failure("send", refusal);
  }
  if (card && !card.data.url) {
    const message = "message/send is accepted, but the card has no top-level url, which is where Trinity looks";
    return warn("send", message, 'Add "url" beside supportedInterfaces.');
  }
  return pass("send", `${protocol === "a2a" ? "message/send" : `A turn in ${protocol}`} is accepted`);
}

export function checkReply(reply: { text: string; polled: boolean } | AgentError): Check {
  if (reply instanceof AgentError) return failure("reply", reply);
  const said = `"${excerpt(reply.text, 100)}"`;
  if (!reply.polled) return pass("reply", said);
  const fix = "Answer message/send when the task is done: Trinity's guide does not say that it polls.";
  return warn("reply", `The task was unfinished, and gave ${said} only when polled`, fix);
}

/**
 * What came of a turn that should have been refused: the error, or nothing if the agent ran. `proven` says that the
 * right credential gets a reply, so that any other outcome is down to the credential.
 */
export async function refusalOf(trial: Trial, proven: boolean): Promise<AgentError | undefined> {
  if (trial.refusal) return trial.refusal;
  return trial.read().then(
    () => undefined,
    (error: AgentError) => (isAboutAuth(error) || (proven && speaksOfAuth(error)) ? error : undefined),
  );
}

export function checkRefused(
  id: "auth-missing" | "auth-wrong",
  refusal: AgentError | undefined,
  proven: boolean,
): Check {
  const request = `A request with ${id === "auth-missing" ? "no" : "a wrong"} credential`;
  if (!refusal) {
    const fix = "Compare the credential on every call, and answer HTTP 401. Declaring a scheme does not enforce it.";
    return fail(id, `${request} was accepted`, fix);
  }
  if (refusal.fault === "unauthorized") return pass(id, `${request} is refused with HTTP ${refusal.status}`);
  if (isAboutAuth(refusal) || (proven && refusal.answered)) {
    return warn(id, `${request} is refused, but not with HTTP 401 or 403. ${refusal.message}`, "Answer HTTP 401.");
  }
  return skip(id, `${request} failed for another reason. ${refusal.message}`);
}

const PROTECT = "Unless that is meant, require a bearer token or an API key.";

export const OPEN_AGENT = [
  warn("auth-missing", "The agent takes no credential, so anyone can call it", PROTECT),
  warn("auth-wrong", "There is no credential to get wrong", PROTECT),
];
