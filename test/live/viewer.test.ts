import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { axeViolations, describeInBrowser, openPage } from "../support/browser.ts";
import { PROJECT } from "../support/cli.ts";
import { writeFiles } from "../support/files.ts";
import { CALLER, echo, eventually, host, site, startServe, tideResult, tides } from "./support.ts";

/** What `npm run demo` runs, and the address that it prints. */
async function startDemo() {
  const demo = spawn(process.execPath, ["--import", "tsx", "examples/demo/start.ts"], { cwd: PROJECT });
  onTestFinished(() => void demo.kill());
  return /http:\S+/.exec(String(await once(demo.stdout, "data")))[0];
}

const texts = (page, selector: string) => eventually(() => page.locator(selector).allTextContents());
const press = (page, name: string | RegExp) => page.getByRole("button", { name, exact: true }).first().click();

describeInBrowser("the viewer", () => {
  test("shows the demo's agents by prefix, runs each kind, badges derivations and keeps past runs", async () => {
    const { page, blocked } = await openPage(await startDemo());
    await texts(page, ".group h2").toEqual(["coast", "No prefix", "Cannot run"]);
    await texts(page, ".pick b").toEqual(["coast.tides", "coast.upload", "word-counter"]);
    await texts(page, ".missing li").toEqual([
      expect.stringMatching(/^coast.weather.*unavailable.*refused the connection/),
      expect.stringMatching(/^archive.charts.*incompatible.*0\.7\.0/),
    ]);
    expect([await page.locator(".missing button").count(), page.url()]).toEqual([0, expect.not.stringContaining("#")]);

    expect(JSON.parse(await page.inputValue("#input"))).toEqual({ schema_class: "Harbour", name: "Oban" });
    await press(page, "Run");
    await texts(page, ".result dt:has(.badge)").toEqual([
      "harbour lexical",
      "summary template",
      "metres registry",
      "metres registry",
    ]);
    expect(await axeViolations(page)).toEqual([]);

    await press(page, /coast.upload/);
    await press(page, "Run");
    await texts(page, ".result > p").toEqual([expect.stringContaining("requires approval")]);

    await press(page, /word-counter/);
    await page.fill("#input", "one two three");
    await page.keyboard.press("Control+Enter");
    await texts(page, ".result .value").toEqual(["Words in your message: 3."]);

    await page.reload();
    await texts(page, ".runs b").toEqual(["word-counter", "coast.upload", "coast.tides"]);
    await page.locator(".runs button").last().click();
    await texts(page, ".result .value").toContain("High water at Oban reaches 3.9 m.");
    expect(blocked).toEqual([]);
  });

  test("asks for the token, names bad JSON, and follows the list without losing what was typed", async () => {
    const entry = { url: (await host(tides())).url };
    const cwd = site([entry]);
    const { page } = await openPage((await startServe(cwd)).url);
    await page.fill("#token", "wrong");
    await press(page, "Use token");
    await texts(page, "[role=alert]").toEqual(["The registry refused that token."]);
    await page.fill("#token", CALLER);
    await press(page, "Use token");
    await texts(page, ".token").toEqual([]);

    await page.fill("#input", "{");
    await press(page, "Run");
    await texts(page, "[role=alert]").toEqual([expect.stringContaining("not valid JSON")]);
    const agents = [entry, { name: "aardvark", protocol: "a2a", url: (await host(echo())).url }];
    writeFiles(cwd, { "agents.yaml": JSON.stringify({ agents }) });
    await texts(page, ".pick b").toEqual(["coast.tides", "aardvark"]);
    expect(await page.inputValue("#input")).toBe("{");
  });

  test("keeps an agent's text as text, and badges the derivation that a run recorded", async () => {
    const hostile = '<img src=x onerror="alert(1)"><script>alert(2)</script>';
    const run = (input, context) => {
      const result = tideResult(input, context);
      return { ...result, payload: { ...result.payload, summary: hostile, how: "model", [hostile]: 1 } };
    };
    const cwd = site([
      { url: (await host(tides({ description: hostile, version: hostile, title: hostile, run }))).url },
      { name: hostile, url: (await host(tides({ contract_version: hostile }))).url },
    ]);
    const { page } = await openPage(`${(await startServe(cwd)).url}/#token=${CALLER}`);
    await texts(page, ".missing b").toEqual([hostile]);
    await texts(page, "select[name=profile]").toEqual(["lab"]);
    await press(page, "Run");
    await texts(page, ".result .value").toContain(hostile);
    await texts(page, ".result dt:has(.badge)").toEqual(["summary model"]);
    expect(await page.locator("main img, main script").count()).toBe(0);
  });
});
