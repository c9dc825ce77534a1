import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { cardCommand, cloneCommand, turnCommand } from "../../src/site/commands.ts";
import { exec } from "../support/cli.ts";
import { agent, fakeToken } from "../support/files.ts";
import { guideAgent, serve } from "../support/servers.ts";

/** The arguments that a shell hands to the program of a command. */
function argumentsOf(command: string) {
  const script = `curl() { printf '%s\\0' "$@"; }; git() { curl "$@"; }; ROSTER_AGENT_TOKEN='a b'\n${command}`;
  return execFileSync("sh", ["-c", script], { encoding: "utf8" }).split("\0").slice(0, -1);
}

const pieces = (...choices) => fc.array(fc.constantFrom(...choices), { minLength: 1 }).map((list) => list.join(""));

test("no address or header name breaks out of its argument", () => {
  const text = pieces(..."'\"\\;|&*!#{}[]’é<>", "$(echo)", "`echo`", "$HOME", "\n", " ");
  const header = pieces(..."!#$%&'*+.^_`|~-", "$HOME", "`echo`");
  fc.assert(
    fc.property(text, text, header, (host, path, name) => {
      const url = `https://a${host}.example.org/${path}`;
      const [address, ...rest] = argumentsOf(
        turnCommand(agent("a", { protocol: "rest", auth: { scheme: "api_key", header: name } }), url),
      ).filter((word) => word !== "--globoff");
      expect(rest).toEqual(["-H", `${name}: a b`, "-H", "Content-Type: application/json", "-d", '{"input":"Hello"}']);
      expect(address).toMatch(/^https:\/\/[!-[\]-z|~]+$/);
      expect(argumentsOf(cloneCommand(url))).toEqual(["clone", address]);
    }),
    { numRuns: 60 },
  );
});

test("an ordinary address is left as it is, and curl is kept from expanding brackets", () => {
  expect(cardCommand("https://a.example.org/card.json?a=1&b=2")).toBe("curl 'https://a.example.org/card.json?a=1&b=2'");
  expect(argumentsOf(cardCommand("https://a.example.org/it's[1-9]"))).toEqual([
    "--globoff",
    "https://a.example.org/it's[1-9]",
  ]);
});

test.each([true, false])("the command gets a reply from an agent (endpoint known: %s)", async (known) => {
  const token = fakeToken();
  const { url } = await serve(guideAgent({ token }));
  const env = { ROSTER_AGENT_TOKEN: token, AGENT_URL: known ? "" : url, no_proxy: "*" };
  const { stdout } = await exec("sh", ["-c", turnCommand(agent(), known ? url : undefined)], { env });
  expect(JSON.parse(stdout).result.parts[0].text).toBe("You said: Hello");
});
