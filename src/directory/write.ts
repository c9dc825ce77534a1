import { writeFileSync } from "atomically";
import { describeError, RosterError } from "./errors.ts";

/** Replaces a file whole or not at all, and makes its folder if need be. */
export function writeAtomically(path: string, content: string | Uint8Array): void {
  try {
    writeFileSync(path, content, { timeout: 0 });
  } catch (cause) {
    throw new RosterError(`Cannot write ${path}: ${describeError(cause).replace(/^.*: /s, "")}.`, { cause });
  }
}
