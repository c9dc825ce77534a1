import type { Command } from "commander";
import { RosterError } from "../../directory/errors.ts";

export function define(command: Command): void {
  command.action(() => {
    throw new RosterError("This command is not built yet.");
  });
}
