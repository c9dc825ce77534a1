import { closeSync, mkdirSync, openSync, rmSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { type Command, Option } from "commander";
import { readConfig } from "../../directory/config.ts";
import { RosterError } from "../../directory/errors.ts";
import type { Kind } from "../../directory/formats.ts";
import { scan } from "../../directory/load.ts";
import { findRoot } from "../../directory/root.ts";
import { listed } from "../../directory/text.ts";
import { listFiles } from "../../directory/walk.ts";
import { writeAtomically } from "../../directory/write.ts";
import type { Setting } from "../new/draft.ts";
import { type Answers, FIELDS, FLAGS, type Flag, flagsFor, tidy } from "../new/fields.ts";
import { gather } from "../new/gather.ts";
import { printWritten } from "../new/report.ts";
import { examples, jsonOption, rootOption } from "../options.ts";
import { printJson } from "../output.ts";

interface Options {
  fromCard?: string;
  kind: Kind;
  root?: string;
  json?: boolean;
  [flag: string]: string | string[] | boolean | undefined;
}

function optionFor(flag: Flag): Option {
  const { about, only, choices, many } = FIELDS[flag];
  const option = new Option(`--${flag} <value>`, many ? `${about} (repeatable)` : about);
  option.helpGroup(only ? `Fields of ${only === "agent" ? "an agent" : "a skill"}:` : "Fields:");
  if (many) return option.argParser((text, earlier: string[] = []) => [...earlier, text]);
  return choices ? option.choices(choices) : option;
}

export function define(command: Command): void {
  command
    .option("--from-card <url|file>", "fill in what an A2A agent card knows")
    .addOption(new Option("--kind <kind>", "what to describe").choices(["agent", "skill"]).default("agent"))
    .addOption(rootOption())
    .addOption(jsonOption())
    .addHelpText("after", "\nOn a terminal, it asks for whatever is needed and not given.")
    .addHelpText(
      ...examples(
        "roster new",
        "roster new --from-card https://ray.example.org --owner 'Optics Group' --github alice --domain optics",
        "roster new --kind skill",
      ),
    )
    .action(run);
  for (const flag of FLAGS) command.addOption(optionFor(flag));
}

function givenIn(options: Options): Answers {
  const given: Answers = {};
  for (const flag of FLAGS) {
    const texts = tidy(flag, [options[optionFor(flag).attributeName()] ?? []].flat() as string[]);
    if (texts.length > 0) given[flag] = texts;
  }
  const foreign = FLAGS.filter((flag) => given[flag] && !flagsFor(options.kind).includes(flag));
  const misfits = [...foreign, ...(options.fromCard && options.kind === "skill" ? ["from-card"] : [])];
  if (misfits.length === 0) return given;
  throw new RosterError(`--kind ${options.kind} does not take ${listed(misfits.map((flag) => `--${flag}`))}.`);
}

async function settingOf(root: string, kind: Kind): Promise<Setting> {
  const config = await readConfig(root);
  const files = await scan(listFiles(root), { root, config, keepData: false });
  return {
    kind,
    config,
    taken: files.flatMap(({ claims }) => claims ?? []),
    month: new Date().toISOString().slice(0, 7),
  };
}

/** Claims the name first, so that a file that has appeared since the check is not replaced. */
function create(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  closeSync(openSync(path, "wx"));
  try {
    writeAtomically(path, text);
  } catch (error) {
    rmSync(path);
    throw error;
  }
}

async function run(options: Options): Promise<void> {
  const given = givenIn(options);
  const root = findRoot(options.root);
  const setting = await settingOf(root, options.kind);
  const card =
    options.fromCard === undefined
      ? undefined
      : await (await import("../new/card.ts")).fromCard(options.fromCard, setting.config);
  const terminal = process.stdin.isTTY && process.stderr.isTTY ? await import("../new/ask.ts") : undefined;

  const { draft, notes } = await gather(setting, { given, card, ask: terminal?.ask });
  terminal?.close();
  const path = join(root, draft.file);
  create(path, draft.text);
  const findings = draft.findings.map(({ flag, ...finding }) => finding);
  if (options.json) printJson({ id: draft.id, file: draft.file, notes, findings });
  else
    printWritten({
      ...options,
      id: draft.id,
      path: relative(".", path),
      notes,
      findings,
      localUrl: given["card-url"] ? undefined : card?.localUrl,
    });
}
