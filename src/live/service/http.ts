// Reading requests and answering faults, for every route.
import type { Context, ErrorHandler, MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { describeError, RosterError } from "../../directory/errors.ts";
import { decode, sizeText } from "../../directory/read.ts";
import { redact } from "../../directory/secrets.ts";
import { readJson } from "../json.ts";
import type { Log } from "./log.ts";

export const JSON_HEADERS = {
  "content-type": "application/json",
  "x-content-type-options": "nosniff",
  "cache-control": "no-store",
};

/** Answers JSON that is written already. */
export const sendJson = (json: string | Uint8Array<ArrayBuffer>, status = 200): Response =>
  new Response(json, { status, headers: { ...JSON_HEADERS } });

export function limitBody(maxSize: number): MiddlewareHandler {
  const onError = (c: Context): Response =>
    c.json({ error: `The request is larger than the limit of ${sizeText(maxSize)}.` }, 413);
  const counted = bodyLimit({ maxSize, onError });
  // Node holds a body to its declared length. Hono's counter turns it into a web stream, which is slow.
  return async (c, next) => (Number(c.req.header("content-length")) <= maxSize ? next() : counted(c, next));
}

export async function bodyOf({ req }: Context): Promise<unknown> {
  const text = decode(new Uint8Array(await req.arrayBuffer()));
  if (text === undefined) throw new RosterError("The request is not UTF-8 text.");
  return readJson(text, "The request");
}

const STATUSES: Record<string, ContentfulStatusCode> = { UnknownAgent: 404, Conflict: 409, StorageError: 507 };

/** The one error boundary. A RosterError is a sentence for the caller; any other error stays in the log. */
export const answerFault =
  (log: Log): ErrorHandler =>
  (error, c) => {
    const status = error instanceof RosterError ? (STATUSES[error.name] ?? 400) : 500;
    if (status >= 500) log("error", "fault", { route: c.req.routePath, error: redact(describeError(error)) });
    if (status === 500) return c.json({ error: "Roster failed. Its log has the cause." }, 500);
    return c.json({ error: redact(error.message), ...(STATUSES[error.name] && { name: error.name }) }, status);
  };
