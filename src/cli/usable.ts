import type { Directory } from "../directory/load.ts";
import { listed, plural } from "../directory/text.ts";
import { openDirectory } from "./directory.ts";
import { printError } from "./output.ts";

/** For a command that one bad entry must not stop: it names the files that it leaves out, on stderr. */
export async function openUsableDirectory(options: { root?: string }): Promise<Directory> {
  const directory = await openDirectory(options);
  const files = [...new Set(directory.findings.filter(({ severity }) => severity === "error").map(({ file }) => file))];
  if (files.length > 0) {
    const named = files.length > 3 ? [...files.slice(0, 3), "more"] : files;
    printError(
      `Left out ${plural(files.length, "file")} with errors: ${listed(named, "and")}. Run \`roster validate\`.`,
    );
  }
  return directory;
}
