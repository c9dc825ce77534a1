import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { gzipSync } from "node:zlib";
import type { Page } from "playwright-core";
import { findChromium, launchChromium, NO_CHROMIUM } from "../../chromium.ts";
import { median, race, ratio, roster, scratch, settleDisk } from "../measure.ts";
import { generateRegistry } from "../registry.ts";

const cwd = generateRegistry(10_000);
const out = scratch();
await roster(["site", "--out", out], { cwd })();

const times = await race(
  {
    validate: roster(["validate"], { cwd }),
    site: () => roster(["site", "--out", scratch()], { cwd })(),
    again: roster(["site", "--out", out], { cwd }),
    search: roster(["search", "seismic", "forcast"], { cwd }),
  },
  3,
);
ratio("site / validate, 10,000 entries", times.site, times.validate, "under 5");
ratio("site again, nothing changed / validate", times.again, times.validate, "under 5");
ratio("search / validate, 10,000 entries", times.search, times.validate, "at most 4");

// Words that nearly every entry holds, a typo, an accent, a host and a number.
const QUERIES = ["seismic forecast pipeline", "calibartion résumé", "example org lab-42", "explains task 9999"];
const TYPES: Record<string, string> = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript" };

const pathOf = (url = ""): string => join(out, url.replace(/\?.*/, "").replace(/\/$/, "/index.html"));
const kilobytes = (...urls: string[]): number =>
  urls.reduce((sum, url) => sum + gzipSync(readFileSync(pathOf(url))).length, 0) / 1000;

/** Milliseconds from each key, the first of a query aside, until the results are drawn and laid out. */
async function timeKeystrokes(page: Page): Promise<number[]> {
  await page.evaluate(`
    globalThis.times = [];
    addEventListener("input", ({ target, timeStamp }) => {
      document.body.offsetHeight;
      if (target.value.length > 1) times.push(performance.now() - timeStamp);
    });`);
  for (const query of QUERIES) {
    await page.fill("[name=q]", "");
    await page.keyboard.type(query, { delay: 80 });
  }
  return page.evaluate("times");
}

if (findChromium()) {
  const server = createServer(({ url }, response) => {
    response
      .setHeader("content-type", TYPES[extname(pathOf(url))] ?? "application/json")
      .end(readFileSync(pathOf(url)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  settleDisk();
  const browser = await launchChromium();
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
  await page.waitForSelector("[data-ready=true]");
  const ready = await page.evaluate(() => performance.now());
  const early = await page.evaluate(() => {
    const painted = performance.getEntriesByName("first-contentful-paint")[0]?.startTime ?? Number.POSITIVE_INFINITY;
    const requests = performance.getEntriesByType("resource");
    return requests.filter(({ startTime }) => startTime < painted).map(({ name }) => new URL(name).pathname);
  });
  const keys = await timeKeystrokes(page);
  await browser.close();
  server.close();

  ratio("asked for before the first entries show / budget", kilobytes("/", ...early), 100, "at most 1", "kB");
  ratio(`slowest of ${keys.length} keystrokes / budget`, Math.max(...keys), 50, "at most 1");
  ratio("median keystroke / budget", median(keys), 50, "");
  console.log(
    `Search is ready ${ready.toFixed(0)} ms after navigation, and takes ${kilobytes("/assets/listings.json").toFixed(0)} kB more.`,
  );
} else console.log(`The page was not measured. ${NO_CHROMIUM}`);
