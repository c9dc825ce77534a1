import { InvalidArgumentError, Option } from "commander";

export const rootOption = (): Option =>
  new Option("--root <dir>", "the directory's root (default: the nearest folder upward that holds registry/)");

export const jsonOption = (): Option => new Option("--json", "print the result as JSON");

/** The arguments of `addHelpText` that end a command's help with examples. */
export const examples = (...lines: string[]): ["after", string] => [
  "after",
  `\nExample${lines.length > 1 ? "s" : ""}:\n${lines.map((line) => `  ${line}`).join("\n")}`,
];

/** A parser for a numeric option. */
export const numberFrom =
  (least: number, most: number) =>
  (text: string): number => {
    const value = text.trim() ? Number(text) : Number.NaN;
    if (!(value >= least && value <= most)) throw new InvalidArgumentError(`Give a number from ${least} to ${most}.`);
    return value;
  };
