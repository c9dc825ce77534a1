import type { Incoming } from "./transport.ts";

/** A message's bytes, or undefined as soon as it is known to pass `limit`. The caller then ends the connection. */
export function bytesWithin({ headers, body }: Omit<Incoming, "status">, limit: number): Promise<Buffer | undefined> {
  return new Promise((done, fail) => {
    const chunks: Uint8Array[] = [];
    let size = 0;
    body.on("error", fail).on("end", () => done(Buffer.concat(chunks)));
    if (Number(headers["content-length"]) > limit) return done(undefined);
    body.on("data", (chunk: Uint8Array) => {
      size += chunk.length;
      if (size > limit) done(undefined);
      else chunks.push(chunk);
    });
  });
}
