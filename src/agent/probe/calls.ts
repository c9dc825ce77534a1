import { randomUUID } from "node:crypto";
import { AgentError, attempt } from "../errors.ts";
import type { Exchange } from "../http/client.ts";
import { credentialFor } from "../http/credential.ts";
import { type Check, pass, skip } from "./checks.ts";
import { checkErrors } from "./error-check.ts";
import { tryTurn } from "./trial.ts";
import { type Callee, checkRefused, checkReply, checkSend, isAboutAuth, OPEN_AGENT, refusalOf } from "./turn-checks.ts";

export interface Calls extends Callee {
  text: string;
  /** Starts an exchange with a deadline of its own. */
  exchange(): Exchange;
}

/** `anonymous` is what came of the first turn, if that had no credential and so need not be repeated. */
async function checkAuth(calls: Calls, proven: boolean, anonymous?: { refusal: AgentError | undefined }) {
  const { target, auth = { scheme: "bearer" }, text, exchange } = calls;
  const refusalFor = async (token?: string): Promise<AgentError | undefined> => {
    const credential = credentialFor(target.address.url.origin, auth, token);
    return refusalOf(await tryTurn({ ...target, credential }, text, exchange()), proven);
  };
  const missing = anonymous ? anonymous.refusal : await refusalFor();
  if (!missing && (calls.auth?.scheme ?? "none") === "none") return OPEN_AGENT;
  const wrong = await refusalFor(`wrong-${randomUUID()}`);
  return [checkRefused("auth-missing", missing, proven), checkRefused("auth-wrong", wrong, proven)];
}

/** The checks that call the agent. The real turn goes first, since refused attempts may lock a caller out. */
export async function checkCalls(calls: Calls): Promise<{ checks: Check[]; reply?: string }> {
  const { target, text, exchange } = calls;
  const trial = await tryTurn(target, text, exchange());
  const read = await attempt(trial.read);
  const error = read instanceof AgentError ? read : undefined;
  const refusal = trial.refusal ?? (error && isAboutAuth(error) ? error : undefined);

  const send = checkSend({ ...trial, refusal }, calls);
  // An agent that hangs or floods would only do so again.
  if (!trial.answer) return { checks: [send] };
  const checks = [send, ...(refusal ? [] : [checkReply(read)])];
  if (error?.fault === "timeout") return { checks };

  checks.push(...(await checkAuth(calls, !error, target.credential ? undefined : { refusal })));
  if (target.protocol === "a2a" && send.status !== "skip") {
    checks.push(await checkErrors({ ...target, dialect: trial.onlyCurrent ? "1.0" : "0.3" }, trial.answer, exchange()));
  }
  if (read instanceof AgentError) return { checks };
  const ready = trial.onlyCurrent
    ? skip("ready", "Trinity cannot call the agent until send passes")
    : pass("ready", "The agent can be called, which is what the operator's probe asks");
  return { checks: [...checks, ready], reply: read.text };
}
