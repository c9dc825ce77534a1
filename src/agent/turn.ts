import { expectSuccess } from "./http/answer.ts";
import { type Answer, type Exchange, request } from "./http/client.ts";
import { getTaskCall, replyOf, sendMessage } from "./protocols/a2a.ts";
import { post } from "./protocols/json-rpc.ts";
import { PLAIN_PROTOCOLS, postPlain } from "./protocols/plain.ts";
import type { Target } from "./target.ts";

/** One turn over any protocol: text in, text out, with the credential hidden. Anything else is an `AgentError`. */
export async function takeTurn(target: Target, text: string, exchange: Exchange): Promise<string> {
  const { protocol } = target;
  if (protocol === "a2a") return replyOf(await sendMessage(target, { parts: [{ text }] }, exchange));
  const plain = PLAIN_PROTOCOLS[protocol];
  return plain.read(expectSuccess(await postPlain(plain, target, text, exchange)));
}

/**
 * A request that shows what is listening and never runs the agent. A2A is asked for a task that does not exist.
 * The others get a GET, since a lenient server would take any POST for a turn: expect 401, 404 or 405.
 */
export async function knock(target: Target, exchange: Exchange): Promise<Answer> {
  const { protocol, address, credential, dialect } = target;
  if (protocol !== "a2a") return request(address, { ...exchange, credential });
  return (await post(target, getTaskCall(dialect, "00000000-0000-4000-8000-000000000000"), exchange)).answer;
}
