import { promisify } from "node:util";
import { brotliDecompress, unzip } from "node:zlib";
import { AgentError, shown } from "../errors.ts";
import { bytesWithin } from "./body.ts";
import { explain } from "./causes.ts";
import { type Credential, hidden } from "./credential.ts";
import { type Address, follow, guardCredential } from "./guard.ts";
import { networkTransport } from "./network.ts";
import type { Incoming, Outgoing, Transport } from "./transport.ts";

export const MIB = 2 ** 20;
export const MESSAGE_LIMIT = 10 * MIB;
const REDIRECT_LIMIT = 5;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);

/** One moment by which a whole exchange must end, however many requests it takes. */
export interface Deadline {
  at: number;
  seconds: number;
}

export const within = (seconds: number): Deadline => ({ at: performance.now() + seconds * 1000, seconds });
export const msLeft = ({ at }: Deadline): number => at - performance.now();

/** What every exchange needs. The transport is the network unless one is given. */
export interface Exchange {
  deadline: Deadline;
  transport?: Transport | undefined;
  /** Sees each request with its outcome. Neither is redacted. */
  observe?: ((request: Outgoing, outcome: Answer | AgentError) => void) | undefined;
}

export interface RequestOptions extends Exchange {
  /** POST if there is a body, else GET. */
  method?: string;
  headers?: Record<string, string>;
  /** JSON text. */
  body?: string;
  credential?: Credential | undefined;
  /** The most bytes to accept, before and after decompression. */
  limit?: number;
}

export interface Answer extends Omit<Incoming, "body"> {
  /** Where the answer came from, after any redirects. */
  address: Address;
  bytes: Buffer;
  ms: number;
  /** What was sent, so that whoever quotes the answer can hide it. */
  credential: Credential | undefined;
}

const network = networkTransport();
const DECOMPRESS = new Map([
  ["gzip", promisify(unzip)],
  ["deflate", promisify(unzip)],
  ["br", promisify(brotliDecompress)],
]);

const tooLarge = (what: string, limit: number): AgentError =>
  new AgentError("too-large", `${what} is larger than the limit of ${limit / MIB} MiB`);

async function readBody({ headers, body }: Incoming, url: URL, limit: number): Promise<Buffer> {
  const overLimit = (): AgentError => tooLarge(`The answer from ${shown(url)}`, limit);
  const bytes = await bytesWithin({ headers, body }, limit);
  if (!bytes) throw overLimit();
  const decompress = DECOMPRESS.get(String(headers["content-encoding"]).toLowerCase());
  if (!decompress || bytes.length === 0) return bytes;
  return decompress(bytes, { maxOutputLength: limit }).catch((error: NodeJS.ErrnoException) => {
    if (error.code === "ERR_BUFFER_TOO_LARGE") throw overLimit();
    throw new AgentError("reply", `The answer from ${shown(url)} could not be decompressed`);
  });
}

async function once(outgoing: Outgoing, options: RequestOptions): Promise<Answer> {
  const { deadline, transport = network, limit = MESSAGE_LIMIT, credential, observe } = options;
  const { address } = outgoing;
  const start = performance.now();
  let timer: NodeJS.Timeout | undefined;
  let sent: ReturnType<Transport> | undefined;
  try {
    const answer = await new Promise<Answer>((done, fail) => {
      const late = (): void =>
        fail(new AgentError("timeout", `${shown(address.url)} timed out after ${deadline.seconds} s`));
      if (start >= deadline.at) return late();
      timer = setTimeout(late, deadline.at - start);
      sent = transport(outgoing);
      const read = async (incoming: Incoming): Promise<void> => {
        const bytes = await readBody(incoming, address.url, limit);
        const { status, headers } = incoming;
        done({ address, status, headers, bytes, credential, ms: performance.now() - start });
      };
      sent.response.then(read).catch(fail);
    });
    observe?.(outgoing, answer);
    return answer;
  } catch (thrown) {
    sent?.cancel();
    const error = explain(thrown, address.url);
    observe?.(outgoing, error);
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

/** Where a redirect leads, if it may be followed: only by a GET with no credential, and only past the guard. */
function nextHop({ address, status, headers, credential }: Answer, method: string, hops: number): Address {
  const location = String(headers.location ?? "");
  const target = location ? URL.parse(hidden(location, credential), address.url.href) : null;
  const seen = `${shown(address.url)} redirects (HTTP ${status}) to ${target ? shown(target) : "no valid address"}`;
  const refuse = (why: string): AgentError => new AgentError("redirect", `${seen}${why}`, { status });
  if (!target) throw refuse("");
  if (credential) throw refuse(", and a credential never follows a redirect");
  if (method !== "GET") throw refuse(`, and a ${method} does not follow redirects`);
  if (hops >= REDIRECT_LIMIT) throw refuse(`: a loop, or more than ${REDIRECT_LIMIT} redirects`);
  try {
    return follow(address, location);
  } catch (error) {
    throw refuse(`. ${(error as AgentError).message}`);
  }
}

/** Makes one request within the safety rules. Any status but a redirect is an answer; all else is an `AgentError`. */
export async function request(start: Address, options: RequestOptions): Promise<Answer> {
  const { body, credential, method = body === undefined ? "GET" : "POST" } = options;
  if (credential) guardCredential(credential.origin, start.url);
  if (body && Buffer.byteLength(body) > MESSAGE_LIMIT) throw tooLarge("The request", MESSAGE_LIMIT);
  const headers = {
    accept: "application/json",
    "user-agent": "agent-roster",
    ...(body === undefined ? { "accept-encoding": "gzip" } : { "content-type": "application/json" }),
    ...options.headers,
    ...credential?.headers(),
  };
  for (let address = start, hops = 0; ; hops++) {
    const answer = await once({ address, method, headers, body }, options);
    if (!REDIRECTS.has(answer.status)) return answer;
    address = nextHop(answer, method, hops);
  }
}
