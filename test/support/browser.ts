import axe from "axe-core";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished } from "vitest";
import { findChromium, launchChromium, NO_CHROMIUM } from "../../scripts/chromium.ts";

let browser: Browser;

/** A `describe` whose tests may call `openPage`. With no Chromium it is skipped, or fails if ROSTER_TEST_ALL=1. */
export function describeInBrowser(name: string, tests: () => void) {
  if (!findChromium() && process.env.ROSTER_TEST_ALL !== "1") {
    process.stderr.write(`Skipped the browser tests of "${name}". ${NO_CHROMIUM}\n`);
    describe.skip(name, tests);
    return;
  }
  describe(name, () => {
    beforeAll(async () => {
      browser = await launchChromium();
    });
    afterAll(() => browser?.close());
    tests();
  });
}

/**
 * Opens a loopback address in a fresh profile. Requests to any other origin are stopped and listed in `blocked`.
 * A script error, a dialog or a breach of the content security policy fails the test.
 */
export async function openPage(url: string, options: BrowserContextOptions = {}) {
  const context = await browser.newContext(options);
  const blocked: string[] = [];
  const faults: string[] = [];
  await context.route(
    (address) => address.origin !== new URL(url).origin,
    (route) => {
      blocked.push(route.request().url());
      return route.abort();
    },
  );
  const page = await context.newPage();
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()));
  page.on("dialog", (dialog) => {
    faults.push(`dialog: ${dialog.message()}`);
    return dialog.dismiss();
  });
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  return { page, blocked };
}

/** What axe finds wrong with the page as it stands, in the light theme and in the dark one. */
export async function axeViolations(page: Page) {
  await page.evaluate(axe.source);
  const found: string[] = [];
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    const { violations } = await page.evaluate<axe.AxeResults>("axe.run({ preload: false })");
    found.push(...violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${colorScheme}: ${id}: ${html}`)));
  }
  return found;
}
