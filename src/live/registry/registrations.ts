// The operator's registrations: their fields, and what an update keeps.
import { ID } from "../../directory/formats.ts";
import { type Fields, headerName, matching, oneOf, optional, seconds, text, texts, webAddress } from "../shape.ts";
import { CALL_SECONDS, originOf, protocols, type Source, schemes } from "./source.ts";

const id = matching(ID, "lower-case letters, digits and hyphens, at most 64");

export const SUBMITTED = {
  id: optional(id),
  name: optional(text),
  protocol: optional(protocols),
  description: optional(text),
  domains: optional(texts),
  icon: optional(text),
  color: optional(text),
  card_url: optional(webAddress),
  endpoint: optional(webAddress),
  model: optional(text),
  timeout_s: optional(seconds),
  auth_scheme: optional(schemes),
  auth_header: optional(headerName),
  auth_token: optional(matching(/^[ -~]{0,8192}$/, "a string of printable ASCII characters, in quotes")),
};
export const STORED = {
  ...SUBMITTED,
  id,
  protocol: protocols,
  auth_scheme: schemes,
  status: oneOf("pending", "active"),
};

export type Submission = Fields<typeof SUBMITTED>;
export type Registration = Fields<typeof STORED>;

export const lacksToken = ({ auth_scheme, auth_token }: Registration): boolean => auth_scheme !== "none" && !auth_token;

/** What is stored for a submission. A token and a green probe hold for one origin, and do not outlive a move. */
export function updated(before: Registration | undefined, given: Submission & { id: string }): Registration {
  const same = before && originOf(before) === originOf(given) ? before : undefined;
  const token = given.auth_token?.trim() || same?.auth_token;
  const protocol = given.protocol ?? "a2a";
  const auth_scheme = given.auth_scheme ?? (given.auth_header ? "api_key" : undefined) ?? inherited(before, token);
  const auth_header = given.auth_header ?? (given.auth_scheme ? undefined : before?.auth_header);
  const auth_token = auth_scheme === "none" ? undefined : token;
  const status = same?.protocol === protocol && same.auth_scheme === auth_scheme ? same.status : "pending";
  return { ...given, protocol, auth_scheme, auth_header, auth_token, status };
}

function inherited(before: Registration | undefined, token: string | undefined): Registration["auth_scheme"] {
  if (before && before.auth_scheme !== "none") return before.auth_scheme;
  return token ? "bearer" : "none";
}

export function sourceOf(registration: Registration): Source {
  const { id, protocol, card_url, endpoint, model, name, description, domains, icon, color } = registration;
  const waitsFor = lacksToken(registration) ? "its credential, then for a green probe" : "a green probe";
  return {
    from: "registration",
    label: id,
    id,
    protocol,
    card_url,
    endpoint,
    auth: { scheme: registration.auth_scheme, header: registration.auth_header },
    token: registration.auth_token,
    model,
    seconds: Number(registration.timeout_s ?? CALL_SECONDS),
    about: { title: name, description, domains, icon, color },
    held: registration.status === "pending" ? `Its registration is pending: it waits for ${waitsFor}.` : undefined,
  };
}
