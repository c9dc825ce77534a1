import { randomUUID } from "node:crypto";
import { AgentError, attempt } from "../errors.ts";
import { expectSuccess, isRefusal } from "../http/answer.ts";
import type { Answer, Exchange } from "../http/client.ts";
import { finish, replyOf, sendCall } from "../protocols/a2a.ts";
import { isWrongDialect, post, resultOf } from "../protocols/json-rpc.ts";
import { PLAIN_PROTOCOLS, type PlainProtocol, postPlain } from "../protocols/plain.ts";
import type { Target } from "../target.ts";

/** A turn as Trinity sends it, stopped after the first answer so that each step can be judged. */
export interface Trial {
  answer?: Answer;
  /** Why the request was not taken. Without one, the agent has run. */
  refusal?: AgentError | undefined;
  /** The agent refused `message/send`, and this trial is of `SendMessage`. */
  onlyCurrent?: boolean;
  read(): Promise<{ text: string; polled: boolean }>;
}

const refusalIn = (result: unknown): AgentError | undefined => (result instanceof AgentError ? result : undefined);

async function tryA2a(target: Target, text: string, exchange: Exchange): Promise<Trial> {
  const parts = [{ text }];
  // Trinity names its room as the context. A2A 1.0 may refuse a context that the caller made up.
  const old = await post(target, sendCall("0.3", { parts, contextId: randomUUID() }), exchange);
  // Where the card offers only 1.0, any error may be the agent's way to refuse the older dialect.
  const doubtful = isWrongDialect(old) || (target.dialect === "1.0" && !old.reply?.result && !isRefusal(old.answer));
  const current = doubtful ? await post(target, sendCall("1.0", { parts }), exchange) : undefined;
  const sent = current && (current.reply?.result || (isWrongDialect(old) && !isWrongDialect(current))) ? current : old;
  return {
    answer: sent.answer,
    refusal: refusalIn(await attempt(() => resultOf(sent))),
    onlyCurrent: sent === current,
    async read() {
      const outcome = await finish(target, sent, exchange);
      return { text: replyOf(outcome), polled: outcome.polled };
    },
  };
}

async function tryPlain(plain: PlainProtocol, target: Target, text: string, exchange: Exchange): Promise<Trial> {
  const answer = await postPlain(plain, target, text, exchange);
  return {
    answer,
    refusal: refusalIn(await attempt(() => expectSuccess(answer))),
    read: async () => ({ text: plain.read(answer), polled: false }),
  };
}

export async function tryTurn(target: Target, text: string, exchange: Exchange): Promise<Trial> {
  const { protocol } = target;
  const trial = await attempt(() =>
    protocol === "a2a" ? tryA2a(target, text, exchange) : tryPlain(PLAIN_PROTOCOLS[protocol], target, text, exchange),
  );
  return trial instanceof AgentError ? { refusal: trial, read: () => Promise.reject(trial) } : trial;
}
