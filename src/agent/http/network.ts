// Node's own client, not undici: loading undici and compiling its parser takes twice as long as starting Node.
import dns, { type LookupAddress } from "node:dns";
import http from "node:http";
import https from "node:https";
import type { LookupFunction } from "node:net";
import { createSecureContext, type SecureContext } from "node:tls";
import { promisify } from "node:util";
import { isPublicHost } from "../../directory/addresses.ts";
import { AgentError } from "../errors.ts";
import { mustBePublic } from "./guard.ts";
import type { Incoming, Transport } from "./transport.ts";

export type Resolver = (host: string) => Promise<LookupAddress[]>;

export interface NetworkOptions {
  resolve?: Resolver;
  /** Certificate authorities to trust in place of Node's own. */
  ca?: string;
}

// Common servers drop an idle connection after five seconds; leaving first avoids writing to one as it closes.
const IDLE_MS = 4000;

const systemResolver: Resolver = (host) => promisify(dns.lookup)(host, { all: true });

/** The socket dials exactly the addresses that were judged, so a name cannot change its answer in between. */
function lookupWith(resolve: Resolver, publicOnly: boolean): LookupFunction {
  return (host, { all }, done) =>
    resolve(host).then(
      (found) => {
        const barred = publicOnly && found.find(({ address }) => !isPublicHost(address));
        if (barred) done(new AgentError("address", `${host} was not contacted: it resolves to a private address`), []);
        else if (all) done(null, found);
        else done(null, found[0]?.address ?? "", found[0]?.family);
      },
      (error) => done(error, []),
    );
}

/** Real sockets, kept open for reuse. Idle ones never hold the process up. */
export function networkTransport({ resolve = systemResolver, ca }: NetworkOptions = {}): Transport {
  let secureContext: SecureContext | undefined;
  const pools = new Map<string, http.Agent>();

  // A connection made on the user's word must not be reused on a stranger's, so each has its own pool.
  function poolFor(protocol: string, publicOnly: boolean): http.Agent {
    const key = `${protocol}${publicOnly}`;
    const known = pools.get(key);
    if (known) return known;
    const options = { keepAlive: true, timeout: IDLE_MS, lookup: lookupWith(resolve, publicOnly) };
    if (protocol === "https:") secureContext ??= createSecureContext({ ca });
    const pool = protocol === "https:" ? new https.Agent({ ...options, secureContext }) : new http.Agent(options);
    pools.set(key, pool);
    return pool;
  }

  return ({ address, method, headers, body }) => {
    const { url } = address;
    const agent = poolFor(url.protocol, mustBePublic(address));
    const request = (url.protocol === "https:" ? https : http).request(url, { method, headers, agent });
    const response = new Promise<Incoming>((done, fail) => {
      request.on("error", fail);
      request.on("response", (reply) => {
        const status = reply.statusCode ?? 0;
        // A server that refuses a request may leave its body unread, and would take that for the next request.
        if (body && status >= 400) request.shouldKeepAlive = false;
        done({ status, headers: reply.headers, body: reply });
      });
    });
    request.end(body);
    return { response, cancel: () => request.destroy() };
  };
}
