import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PROJECT } from "./cli.ts";

/** The code of a page's fenced blocks in one language. */
export const codeBlocks = (page: string, language: string) =>
  [...readFileSync(join(PROJECT, page), "utf8").matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\`$`, "gms"))].map(
    ([, code]) => code,
  );
