import { shown } from "../errors.ts";
import { expectSuccess, textOf } from "../http/answer.ts";
import { request, within } from "../http/client.ts";
import { addressOf } from "../http/guard.ts";
import { parseReport, REPORT_LIMIT } from "./file.ts";
import type { Report } from "./report.ts";

/** The health.json of the catalogue at `site`. Only a 404 or 410 means that there is none; any other failure throws. */
export async function fetchPublished(site: string): Promise<Report | undefined> {
  const address = addressOf(site, "user");
  const { url } = address;
  url.pathname = url.pathname.replace(/(?:\/(?:index\.html|index\.json|health\.json)?)?$/, "/health.json");
  const headers = { "cache-control": "no-cache" };
  const answer = await request(address, { deadline: within(30), limit: REPORT_LIMIT, headers });
  if (answer.status === 404 || answer.status === 410) return undefined;
  return parseReport(textOf(expectSuccess(answer)), shown(url));
}
