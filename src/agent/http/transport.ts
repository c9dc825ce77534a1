import { Readable } from "node:stream";
import type { Address } from "./guard.ts";

export interface Outgoing {
  address: Address;
  method: string;
  headers: Record<string, string>;
  body: string | undefined;
}

export interface Incoming {
  status: number;
  /** Names are in lower case. */
  headers: Record<string, string | string[] | undefined>;
  body: Readable;
}

/** Carries one request. Limits, redirects and credentials are the client's business, so every transport has them. */
export type Transport = (request: Outgoing) => { response: Promise<Incoming>; cancel(): void };

/** Reaches a function in this process, with no socket. */
export function handlerTransport(handle: (request: Request) => Response | Promise<Response>): Transport {
  return ({ address, ...init }) => {
    const abort = new AbortController();
    const respond = async (): Promise<Incoming> => {
      const { status, headers, body } = await handle(new Request(address.url, { ...init, signal: abort.signal }));
      return {
        status,
        headers: Object.fromEntries(headers),
        body: Readable.from(body ?? [], { signal: abort.signal }),
      };
    };
    return { response: respond(), cancel: () => abort.abort() };
  };
}
