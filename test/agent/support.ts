import { expect } from "vitest";
import { findCard } from "../../src/agent/card/fetch.ts";
import { AgentError, attempt } from "../../src/agent/errors.ts";
import { within } from "../../src/agent/http/client.ts";
import { addressOf } from "../../src/agent/http/guard.ts";
import { targetOf } from "../../src/agent/target.ts";
import { takeTurn } from "../../src/agent/turn.ts";
import { fakeToken } from "../support/files.ts";

export const token = fakeToken();
export const patient = () => ({ deadline: within(30) });

export async function faultOf(work: () => unknown) {
  const error = await attempt(work);
  expect(error).toBeInstanceOf(AgentError);
  return error as AgentError;
}

export async function a2aTarget(url: string, options = {}, exchange = patient()) {
  return targetOf({ protocol: "a2a", card: await findCard(addressOf(url, "user"), exchange), token, ...options });
}

export const ask = async (url: string, exchange = patient()) =>
  takeTurn(await a2aTarget(url, {}, exchange), "hello", exchange);

export const withStatus = (checks, ...statuses: string[]) =>
  checks.filter(({ status }) => statuses.includes(status)).map(({ id }) => id);
