export { validateDescriptor } from "./descriptor.ts";
export { RosterError } from "./errors.ts";
export type { Finding, Severity } from "./findings.ts";
export type { Agent, Config, Entry, Index, Kind, Skill } from "./formats.ts";
export { buildIndex, readIndex } from "./index-file.ts";
export { type Directory, loadDirectory } from "./load.ts";
export type { Rule } from "./rules/names.ts";
