export { RosterError } from "./errors.ts";
export type { Agent, Config, Entry, Index, Kind, Skill } from "./formats.ts";
