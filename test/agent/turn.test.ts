import { expect, test } from "vitest";
import { findCard } from "../../src/agent/card/fetch.ts";
import { within } from "../../src/agent/http/client.ts";
import { addressOf } from "../../src/agent/http/guard.ts";
import { networkTransport } from "../../src/agent/http/network.ts";
import { handlerTransport } from "../../src/agent/http/transport.ts";
import { targetOf } from "../../src/agent/target.ts";
import { takeTurn } from "../../src/agent/turn.ts";
import { fakeToken } from "../support/files.ts";
import { guideAgent, serve } from "../support/servers.ts";
import { authority } from "../support/tls.ts";

const token = fakeToken();

async function ask(url, transport?) {
  const exchange = { deadline: within(20), transport };
  const card = await findCard(addressOf(url, "user"), exchange);
  return takeTurn(targetOf({ protocol: "a2a", card, token }), "hello", exchange);
}

test("the guide's agent answers over HTTP, over TLS and in process", async () => {
  const handle = guideAgent({ token });
  const plain = await serve(handle);
  const secure = await serve(handle, { tls: true });
  expect(await ask(plain.url)).toBe("You said: hello");
  expect(await ask(secure.url, networkTransport({ ca: authority().ca }))).toBe("You said: hello");
  expect(await ask("http://localhost", handlerTransport(handle))).toBe("You said: hello");
  expect([plain.connections(), secure.connections()]).toEqual([1, 1]);
});
