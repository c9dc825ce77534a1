/** Where a credential stands in a text, and what sort it is. It never holds the credential. */
export interface Secret {
  start: number;
  end: number;
  what: string;
}

/** A pattern whose first group is the credential, and a test that keeps prose and placeholders out. */
type Detector = [what: string, pattern: RegExp, test: (value: string) => boolean];

export const HIDDEN = "[hidden]";

const mixed = (value: string): boolean => value.length >= 12 && /\d/.test(value) && /[a-z]/i.test(value);
/** `<token>`, `$TOKEN`, `{{token}}`, `****` and their kin say where a credential would go. */
const real = (value: string): boolean =>
  !/^(?:[<{[(…]|\$[{(]|\$[A-Z_][A-Z\d_]*$|%\w+%$|your[-_]|(.)\1+$)/.test(value) && !/^your[-_]/i.test(value);
const assigned = (value: string): boolean => mixed(value) && real(value) && !/^https?:\/\//.test(value);
const turns = (value: string): number => value.match(/\d[a-z]|[a-z]\d/gi)?.length ?? 0;

/** Generated rather than written: digits and letters keep taking turns, or letter case does. */
export function looksRandom(value: string): boolean {
  if (value.length < 16) return false;
  const humps = value.match(/[a-z][A-Z]/g)?.length ?? 0;
  const unbroken = /[a-z\d]{12}/i.test(value);
  return turns(value) >= 6 || (unbroken && (turns(value) >= 3 || humps >= 6 || (mixed(value) && humps >= 3)));
}

// After a provider's prefix, anything but hyphenated words or one repeated character is a key.
const keyLike = (value: string): boolean =>
  !/(.)\1{15}/.test(value) && (looksRandom(value) || /[A-Za-z\d]{20}/.test(value));
const provider = (what: string, shape: string): Detector => [
  what,
  new RegExp(`(?<![A-Za-z\\d])(${shape})`, "dg"),
  keyLike,
];

const STRONG =
  "token|secret|pass(?:word|wd|phrase)|pwd|credentials?|authorization|bearer|(?:api|access|private|secret|auth|subscription)[ _-]?key";
const WEAK = "key|auth|pass|pat|sig|signature|session|cookie|basic";
const VALUE = String.raw`["'\x60“‘]?(?:(?:bearer|basic|token)\s+)?([^\s"'\x60”’,;]{12,})`;
const context = (what: string, source: string, test: Detector[2]): Detector => [what, new RegExp(source, "dgi"), test];

const DETECTORS: Detector[] = [
  [
    "a private key",
    /(-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----[\s\S]*?(?:-----END[A-Z\d ]*-----|$))/dg,
    () => true,
  ],
  provider("a GitHub token", String.raw`(?:gh[pousr]|github_pat)_\w{20,}`),
  provider("a GitLab token", String.raw`gl(?:pat|dt|rt|ptt)-[\w.-]{20,}`),
  provider("a Slack token", String.raw`(?:xox[a-z]|xapp)-[\w-]{16,}`),
  provider("an AWS key", String.raw`A[KS]IA[A-Z\d]{16}\b`),
  provider("a Google key", String.raw`(?:AIza|ya29\.|GOCSPX-)[\w-]{20,}`),
  provider("a JSON Web Token", String.raw`eyJ[\w-]{8,2000}\.[\w-]{8,}\.[\w-]*`),
  provider(
    "an API key",
    String.raw`(?:sk|xai|pplx|nvapi|tvly|pypi)-[\w-]{20,}|(?:SG|hvs)\.[\w.-]{24,}|dapi[a-f\d]{32}`,
  ),
  provider(
    "an API key",
    String.raw`(?:[sr]k_(?:live|test)|whsec|hf|npm|gsk|r8|do[opr]_v1|shp(?:at|ss)|lsv2|lin_api|dckr_pat)_[\w-]{20,}`,
  ),
  context(
    "a webhook's secret address",
    String.raw`(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/([\w/-]{20,})`,
    keyLike,
  ),
  context("a password in a URL", String.raw`://[^\s/?#:]{0,256}:(?!\d{1,5}(?:[/?#]|[^\w@]*\s))([^\s/]{1,256})@`, real),
  context("a token in a URL", String.raw`://([\w.%-]{16,256}):?@`, looksRandom),
  context("a credential in a URL", String.raw`[?&#;][\w.-]{0,40}?(?:${STRONG})=([^\s&#"']+)`, real),
  context("a credential in a URL", String.raw`[?&#;](?:[\w.-]{0,40}[_.-])?(?:${WEAK})=([^\s&#"']+)`, assigned),
  context(
    "a credential",
    String.raw`(?:${STRONG})["'\x60*]{0,2}(?:[ \t]{0,8}\([^()\n]{0,30}\))?[ \t]{0,40}(?:=>|:=|[:=])[\s>|*-]{0,80}${VALUE}`,
    assigned,
  ),
  // Without a colon, or after a word that has other meanings, the value itself must look generated.
  context(
    "a credential",
    String.raw`(?:${STRONG}|(?<![a-z])(?:${WEAK}))["']?(?:\s{0,8}[:=]|\s{1,8}is:?)?[\s#]{0,80}(?<![a-z])${VALUE}`,
    (value) => assigned(value) && looksRandom(value),
  ),
  context(
    "a Basic credential",
    String.raw`\bbasic\s+((?:[a-z\d+/]{4}){2,200}(?:[a-z\d+/]{2,3}={1,2})?)(?![\w=])`,
    (value) => /^[!-~]+:[!-~]+$/.test(atob(value)),
  ),
  context("a password in a command", String.raw`\s(?:-u|--user)[ =]["']?[\w.@-]{1,64}:([^\s"']+)`, assigned),
];

/** The credentials in a text, in order, by providers' shapes and by their context. */
export function findSecrets(text: string): Secret[] {
  const found: Secret[] = [];
  for (const [what, pattern, test] of DETECTORS) {
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const [start, end] = match.indices?.[1] ?? [0, 0];
      if (test(text.slice(start, end))) found.push({ start, end, what });
    }
  }
  return merged(found);
}

function merged<Span extends { start: number; end: number }>(spans: Span[]): Span[] {
  const result: Span[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (last && span.start <= last.end) last.end = Math.max(last.end, span.end);
    else result.push(span);
  }
  return result;
}

function blank(text: string, spans: { start: number; end: number }[]): string {
  const kept = spans.map(({ start }, at) => text.slice(spans[at - 1]?.end ?? 0, start));
  return [...kept, text.slice(spans.at(-1)?.end ?? 0)].join(HIDDEN);
}

/** The text without anything that looks like a credential. For errors and logs, where losing a word does no harm. */
export const redact = (text: string): string => blank(text, findSecrets(text));

/**
 * A function that removes known credentials from a text and touches nothing else. Servers echo them cut short and
 * encoded too, so any 12 characters in a row count, of the credential or of its URL, JSON or base64 form.
 */
export function hider(...credentials: (string | undefined)[]): (text: string) => string {
  const forms = credentials.flatMap((credential) => {
    if (!credential) return [];
    const base64 = Buffer.from(credential).toString("base64");
    return [credential, encodeURIComponent(credential), JSON.stringify(credential).slice(1, -1), base64];
  });
  if (forms.length === 0) return (text) => text;
  const pieces = forms.flatMap((form) =>
    Array.from({ length: Math.max(1, form.length - 11) }, (_, at) => form.slice(at, at + 12).replace(/\W/g, "\\$&")),
  );
  const pattern = new RegExp(`(?=(${[...new Set(pieces)].join("|")}))`, "g");
  return (text) =>
    blank(
      text,
      merged(
        [...text.matchAll(pattern)].map(({ index, 1: piece = "" }) => ({ start: index, end: index + piece.length })),
      ),
    );
}

const CREDENTIAL_NAME = new RegExp(`(?:${STRONG})(?:[_-]?value)?$|^(?:key|pass|pat|secrets|tokens)$`, "i");

/** Whether a key such as `token`, `clientSecret` or `API_KEY` is named for a credential. `max_tokens` is not. */
export const isCredentialName = (key: string): boolean => CREDENTIAL_NAME.test(key);
