// The browser of the tests and the benchmark.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

export const NO_CHROMIUM = "Chromium was not found: put it on PATH, or give its path in ROSTER_CHROMIUM.";

export function findChromium(): string | undefined {
  const { ROSTER_CHROMIUM, PATH = "" } = process.env;
  const onPath = NAMES.flatMap((name) => PATH.split(delimiter).map((folder) => join(folder, name)));
  return (ROSTER_CHROMIUM ? [ROSTER_CHROMIUM] : onPath).find((path) => existsSync(path));
}

/** A Chromium that resolves no host but loopback. */
export function launchChromium(): Promise<Browser> {
  const executablePath = findChromium();
  if (!executablePath) throw new Error(NO_CHROMIUM);
  const args = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"];
  return chromium.launch({ executablePath, args });
}
