// Writes the generated pages. With --check, it only says whether they are current.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { fieldsPage } from "./docs/fields.ts";
import { rulesPage } from "./docs/rules.ts";

for (const [file, text] of Object.entries({ "docs/fields.md": fieldsPage(), "docs/rules.md": rulesPage() })) {
  if (!process.argv.includes("--check")) writeFileSync(file, text);
  else if (!existsSync(file) || readFileSync(file, "utf8") !== text) {
    console.error(`${file} is out of date. Run \`npm run build && npm run docs\`.`);
    process.exitCode = 1;
  }
}
