import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Dialect } from "../card/interfaces.ts";
import { AgentError, excerpt } from "../errors.ts";
import { type Answer, type Exchange, msLeft } from "../http/client.ts";
import { hidden } from "../http/credential.ts";
import { asText, type Json } from "../json.ts";
import type { Target } from "../target.ts";
import { replyText, stateOf, unwrap } from "./a2a-reply.ts";
import { type Call, isWrongDialect, post, resultOf } from "./json-rpc.ts";

export interface Message {
  parts: ({ text: string } | { data: unknown })[];
  messageId?: string;
  contextId?: string | undefined;
  metadata?: Json;
}

/** Where a send ended. `body` and `answer` may echo the credential: pass what is kept through `hiddenIn`. */
export interface Outcome {
  /** `completed`, `failed`, `input-required` and so on; never an unfinished state. */
  state: string;
  /** The agent's words, with the credential hidden; "" if it gave none. */
  text: string;
  /** The message or task, unwrapped. */
  body: Json;
  /** The last HTTP answer. */
  answer: Answer;
  /** Whether the task was unfinished at first. */
  polled: boolean;
}

const UNFINISHED = new Set(["submitted", "working"]);
const FIRST_PAUSE_MS = 25;
const LONGEST_PAUSE_MS = 1000;

export function sendCall(dialect: Dialect, message: Message): Call {
  if (dialect === "1.0")
    return { dialect, method: "SendMessage", params: { message: { ...message, role: "ROLE_USER" } } };
  const parts = message.parts.map((part) => ({ kind: "text" in part ? "text" : "data", ...part }));
  const params = { message: { ...message, kind: "message", role: "user", parts }, configuration: { blocking: true } };
  return { dialect, method: "message/send", params };
}

export const getTaskCall = (dialect: Dialect, id: string): Call => ({
  dialect,
  method: dialect === "1.0" ? "GetTask" : "tasks/get",
  params: { id },
});

/** Sends a message in one dialect, and polls an unfinished task until it ends or the deadline comes. */
export async function sendIn(dialect: Dialect, target: Target, message: Message, exchange: Exchange): Promise<Outcome> {
  const messageId = message.messageId ?? randomUUID();
  let posted = await post(target, sendCall(dialect, { ...message, messageId }), exchange);
  let body = unwrap(resultOf(posted));
  const polled = UNFINISHED.has(stateOf(body));
  for (let pause = FIRST_PAUSE_MS; UNFINISHED.has(stateOf(body)); pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
    const id = asText(body.id);
    const unfinished = `The task was still ${stateOf(body)}`;
    if (!id) throw new AgentError("task", `${unfinished}, and has no id to ask after`);
    await sleep(Math.max(0, Math.min(pause, msLeft(exchange.deadline) / 2 + 1)));
    try {
      posted = await post(target, getTaskCall(dialect, id), exchange);
      body = unwrap(resultOf(posted));
    } catch (error) {
      // The agent has run by now, so no error from here on may pass for a wrong dialect and cause a second send.
      const { fault, message } = error as AgentError;
      if (fault === "timeout")
        throw new AgentError(fault, `${unfinished} at the time-out of ${exchange.deadline.seconds} s`);
      throw new AgentError("task", `${unfinished}, and asking after it failed. ${message}`);
    }
  }
  const text = hidden(replyText(body, messageId), target.credential);
  return { state: stateOf(body), text, body, answer: posted.answer, polled };
}

/** Sends a message in the target's dialect. If the agent knows only the other, the target is corrected. */
export async function sendMessage(target: Target, message: Message, exchange: Exchange): Promise<Outcome> {
  const { dialect } = target;
  try {
    return await sendIn(dialect, target, message, exchange);
  } catch (first) {
    if (!isWrongDialect(first)) throw first;
    const other = dialect === "1.0" ? "0.3" : "1.0";
    const outcome = await sendIn(other, target, message, exchange).catch((second) => {
      throw isWrongDialect(second) ? first : second;
    });
    target.dialect = other;
    return outcome;
  }
}

/** The text of an outcome that counts as a reply: a finished one, or a question back to the caller. */
export function replyOf({ state, text, answer }: Pick<Outcome, "state" | "text" | "answer">): string {
  if (state !== "completed" && state !== "input-required") {
    const named = excerpt(hidden(state, answer.credential), 40);
    throw new AgentError("task", `The task ended in state ${named}${text ? `: ${excerpt(text)}` : ""}`);
  }
  if (!text) throw new AgentError("reply", "The reply holds no text from the agent");
  return text;
}
