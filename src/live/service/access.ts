import { hash, timingSafeEqual } from "node:crypto";
import type { Context, MiddlewareHandler } from "hono";
import { isLoopbackHost } from "../../directory/addresses.ts";
import { problem } from "../run/envelope.ts";

// Hashes have one length, so the comparison's time says nothing of the token's.
const fingerprint = (token: string): Buffer => hash("sha256", token, "buffer");

/** Lets a request through only with this bearer token. `needed` says where to find it. */
export function requireToken(token: string | undefined, needed: string): MiddlewareHandler {
  const expected = token ? fingerprint(token) : undefined;
  return async (c, next) => {
    const given = /^bearer +(.+)$/i.exec(c.req.header("authorization") ?? "")?.[1];
    if (expected && given && timingSafeEqual(fingerprint(given), expected)) return next();
    return c.json({ error: needed, ...problem("unauthenticated", needed) }, 401, { "www-authenticate": "Bearer" });
  };
}

const PROXY_HEADERS = ["forwarded", "x-forwarded-for", "x-real-ip"];

/**
 * Whether a request to a loopback socket was meant for it. One that a proxy passed on, or that a page sent to a name
 * which it has rebound to 127.0.0.1, comes from elsewhere.
 */
export function isLocal({ req }: Context): boolean {
  const host = (req.header("host") ?? "").replace(/:\d+$/, "").toLowerCase();
  return (host === "127.0.0.1" || isLoopbackHost(host)) && !PROXY_HEADERS.some((name) => req.header(name));
}
