import { randomUUID } from "node:crypto";
import { isRecord } from "../../directory/formats.ts";
import type { Dialect } from "../card/interfaces.ts";
import { AgentError, shown } from "../errors.ts";
import { complaintOf, expectSuccess, isRefusal, isSuccess, jsonOf, objectOf } from "../http/answer.ts";
import { type Answer, type Exchange, request } from "../http/client.ts";
import { asObject, type Json } from "../json.ts";
import type { Target } from "../target.ts";

export interface Call {
  dialect: Dialect;
  method: string;
  params: Json;
}

/** Posts one JSON-RPC call. In the 0.3 dialect it has no version header, as Trinity's calls have none. */
export async function post(target: Target, { dialect, method, params }: Call, exchange: Exchange) {
  const id = randomUUID();
  const { address, credential, tenant } = target;
  const current = dialect === "1.0";
  const body = JSON.stringify({
    jsonrpc: "2.0",
    id,
    method,
    params: current && tenant ? { tenant, ...params } : params,
  });
  const headers: Record<string, string> = current ? { "a2a-version": "1.0" } : {};
  return { id, answer: await request(address, { ...exchange, body, headers, credential }) };
}

/** The result of a call. Servers send JSON-RPC errors under any HTTP status. */
export function resultOf({ id, answer }: { id: string; answer: Answer }): Json {
  const body = asObject(isSuccess(answer) ? jsonOf(answer) : objectOf(answer));
  const { status, address } = answer;
  const { code } = asObject(body.error);
  if (typeof code === "number" && !isRefusal(answer)) {
    const message = `${shown(address.url)} answered JSON-RPC error ${code}: ${complaintOf(answer)}`;
    throw new AgentError("rpc", message, { status, rpcCode: code });
  }
  expectSuccess(answer);
  const refuse = (what: string): AgentError => new AgentError("reply", `${shown(address.url)} ${what}`, { status });
  if (!isRecord(body.result)) throw refuse(`answered with no JSON-RPC result: ${complaintOf(answer)}`);
  if (body.id !== id) throw refuse("answered with an id that is not the request's");
  return body.result;
}

/** "No such method" and "no such version": neither has run the agent, so the call is safe to repeat. */
export const isWrongDialect = (error: unknown): boolean =>
  error instanceof AgentError && (error.rpcCode === -32601 || error.rpcCode === -32009);
