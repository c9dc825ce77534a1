import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { addressOf, follow, guardCredential, mustBePublic } from "../../src/agent/http/guard.ts";

// Nothing here opens a socket.
const PRIVATE = [
  ...[
    "127.0.0.1",
    "0x7f.1",
    "2130706433",
    "0.0.0.0",
    "10.1.2.3",
    "172.16.0.1",
    "192.168.0.1",
    "169.254.1.1",
    "100.64.0.1",
  ],
  ...["[::1]", "[::]", "[::ffff:10.0.0.1]", "[fd00::1]", "[fe80::1]", "localhost", "LOCALHOST.", "db.internal", "nas"],
];

describe("a stranger's address", () => {
  test.each(PRIVATE)("may not be %s, unless the directory allows private hosts", (host) => {
    expect(() => addressOf(`https://${host}/`, "stranger")).toThrow("not a public address");
    expect(mustBePublic(addressOf(`https://${host}/`, "stranger", { allowPrivate: true }))).toBe(false);
  });

  test("must be HTTPS, also on an intranet", () => {
    expect(() => addressOf("http://ray.example.org/", "stranger", { allowPrivate: true })).toThrow("not HTTPS");
    expect(mustBePublic(addressOf("https://ray.example.org/", "stranger"))).toBe(true);
  });
});

test.each([
  ["file:///etc/hostname", "not an http or https URL"],
  ["https://me:hunter2@ray.example.org/", /^https:\/\/ray.example.org\/ was not contacted: it holds a user name/],
  ["ray.example.org", "is not a URL"],
])("nobody may give %s", (url, reason) => {
  expect(() => addressOf(url, "user")).toThrow(reason);
});

test("the operator API trusts only an IP literal or localhost", () => {
  for (const host of ["127.0.0.1", "[::1]", "10.0.0.5", "localhost"]) {
    expect(addressOf(`http://${host}:8000/`, "operator").trusted).toBe(true);
  }
  expect(() => addressOf("http://ray.example.org/", "operator")).toThrow("not HTTPS");
  expect(() => addressOf("https://db.internal/", "operator")).toThrow("not a public address");
  expect(mustBePublic(addressOf("https://ray.example.org/", "operator"))).toBe(true);
});

test("the user's trust covers their origin and no other, and does not come back", () => {
  const mine = addressOf("http://127.0.0.1:8000/card.json", "user");
  expect(follow(mine, "/a2a")).toMatchObject({ trusted: true, url: new URL("http://127.0.0.1:8000/a2a") });
  expect(() => follow(mine, "//127.0.0.1:8001/")).toThrow("not a public address");
  expect(() => follow(follow(mine, "https://ray.example.org/"), mine.url.href)).toThrow("not a public address");
});

test("whatever a card says, the result is the user's origin or guarded HTTPS", () => {
  const mine = addressOf("http://127.0.0.1:8000/", "user");
  const pieces = fc.array(
    fc.constantFrom("/", "\\", "http:", "https:", "@", "127.0.0.1", ":8000", ":1", "a.org", "\t", "#"),
  );
  fc.assert(
    fc.property(
      fc.oneof(
        fc.webUrl(),
        pieces.map((all) => all.join("")),
      ),
      (reference) => {
        let next: typeof mine;
        try {
          next = follow(mine, reference);
        } catch (error) {
          return error.fault === "address";
        }
        return next.url.origin === mine.url.origin || (next.url.protocol === "https:" && mustBePublic(next));
      },
    ),
  );
});

test("a credential goes only to its origin, over HTTPS or to loopback", () => {
  const send = (origin, url = origin) => guardCredential(origin, new URL(url));
  for (const origin of ["https://ray.example.org", "http://localhost:1", "http://[::1]:1"]) send(origin);
  expect(() => send("https://ray.example.org", "https://ray.example.org:8443")).toThrow("was not sent");
  expect(() => send("http://10.0.0.5")).toThrow("needs HTTPS or loopback");
});
