import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { onTestFinished } from "vitest";
import { authority } from "./tls.ts";

/** A Node or Express listener on loopback, stopped when the test ends. `seen` records each request's head. */
export async function listen(listener: http.RequestListener, { tls = false } = {}) {
  const server = tls ? https.createServer({ key: authority().key, cert: authority().cert }) : http.createServer();
  const seen: Pick<http.IncomingMessage, "method" | "url" | "headers">[] = [];
  let connections = 0;
  server.on("connection", () => connections++);
  server.on("request", ({ method, url, headers }) => seen.push({ method, url, headers })).on("request", listener);
  await once(server.listen(0, "127.0.0.1", 2048), "listening");
  const stop = () => {
    server.closeAllConnections();
    return new Promise<void>((done) => server.close(() => done()));
  };
  onTestFinished(stop);
  const { port } = server.address() as AddressInfo;
  return { url: `${tls ? "https" : "http"}://127.0.0.1:${port}`, port, seen, stop, connections: () => connections };
}

/** The same for a function from Request to Response. */
export const serve = (handle: (request: Request) => Response | Promise<Response>, options = {}) =>
  listen(getRequestListener(handle, { overrideGlobalObjects: false }), options);

/** A loopback URL where nothing listens any more. */
export async function closedPort(options = {}) {
  const { url, stop } = await listen(() => {}, options);
  await stop();
  return url;
}

/** A card in the shape that Trinity's guide shows. It agrees with `agent()` in files.ts. */
export const guideCard = (fields = {}) => ({
  protocolVersion: "0.3.0",
  name: "Tide Watch",
  description: "Forecasts tides for a harbour.",
  version: "1.0",
  url: "/a2a",
  preferredTransport: "JSONRPC",
  capabilities: { streaming: false },
  securitySchemes: { bearer: { type: "http", scheme: "bearer" } },
  security: [{ bearer: [] }],
  skills: [{ id: "forecast", name: "Forecast", description: "Gives the next high water.", tags: ["tides"] }],
  defaultInputModes: ["text/plain"],
  defaultOutputModes: ["text/markdown"],
  "x-trinity": { id: "tide-watch", domains: ["oceans"], icon: "🌊", color: "#0ea5e9" },
  ...fields,
});

export const agentMessage = (text: string) => ({ role: "agent", kind: "message", parts: [{ kind: "text", text }] });

/** An agent that does exactly what the guide shows. With no `token` it is open; `result` makes the reply to a text. */
export function guideAgent({
  token = "",
  card = guideCard() as unknown,
  result = (text: string): unknown => agentMessage(`You said: ${text}`),
} = {}) {
  return async (request: Request) => {
    if (request.method === "GET") {
      const isCard = request.url.endsWith("/.well-known/agent-card.json");
      return isCard ? Response.json(card) : new Response("Not found", { status: 404 });
    }
    const call = await request.json().catch(() => undefined);
    const answer = (fields: object, status = 200) =>
      Response.json({ jsonrpc: "2.0", id: call?.id ?? null, ...fields }, { status });
    const error = (code: number, message: string, status = 200) => answer({ error: { code, message } }, status);
    if (token && request.headers.get("authorization") !== `Bearer ${token}`) return error(-32000, "Unauthorized", 401);
    if (!call) return error(-32700, "Parse error");
    if (call.method !== "message/send") return error(-32601, "Method not found");
    const text = call.params?.message?.parts?.[0]?.text;
    return text === undefined ? error(-32602, "Invalid params") : answer({ result: await result(text) });
  };
}
