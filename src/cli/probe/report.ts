import { type Check, type Status, verdictOf } from "../../agent/probe/checks.ts";
import { plural } from "../../directory/text.ts";
import { paint, print } from "../output.ts";

const COLOURS = { pass: "green", warn: "yellow", fail: "red", skip: "dim" } as const;

function summary(checks: readonly Check[]): string {
  const count = (status: Status): number => checks.filter((check) => check.status === status).length;
  const counts = [
    `${count("pass")} passed`,
    count("warn") > 0 && plural(count("warn"), "warning"),
    count("fail") > 0 && `${count("fail")} failed`,
    count("skip") > 0 && `${count("skip")} skipped`,
  ];
  const verdicts = {
    conforms: paint("green", "The agent conforms"),
    incomplete: paint("yellow", "Incomplete, so nothing is proven yet"),
    fails: paint("red", "The agent does not meet the contract"),
  };
  return `${verdicts[verdictOf(checks)]}: ${counts.filter(Boolean).join(", ")}.`;
}

export function printChecks(checks: readonly Check[]): void {
  const width = Math.max(...checks.map(({ id }) => id.length));
  for (const { id, status, message, fix } of checks) {
    print(
      `${paint(COLOURS[status], status)}  ${id.padEnd(width)}  ${status === "skip" ? paint("dim", message) : message}`,
    );
    if (fix) print(`${" ".repeat(width + 8)}${paint("bold", "Fix:")} ${fix}`);
  }
  print(`\n${summary(checks)}`);
}
