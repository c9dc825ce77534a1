import type { Profile } from "../run/profile.ts";
import type { Reach } from "./discover.ts";
import { expectDistinct, type Listing, listingOf } from "./listing.ts";
import { type FromFile, PRECEDENCE, type Source } from "./source.ts";
import { atMost, Watch } from "./watch.ts";

// How long a call that has found its agent still waits to learn of a second card with the same id.
const CLASH_MS = 500;
// The agents of the directory and of the operator API are other people's servers, so they are asked less often.
export const STRANGER_FACTOR = 3;

const allKnown = (watches: Watch[]): Promise<unknown> => Promise.all(watches.map((watch) => watch.known()));

/** The agents of every source, and the profiles that say which may run. */
export class Registry {
  readonly reach: Reach;
  profiles: Profile[] = [];
  /** Called when a listed agent starts, stops or changes. */
  onChange: (watch: Watch) => void = () => {};
  readonly #watches = new Map<FromFile, Watch[]>();
  readonly #registered = new Map<string, Watch>();
  readonly #problems = new Map<string, string[]>();
  #listing: Listing | undefined;

  constructor(reach: Reach) {
    this.reach = reach;
  }

  get watches(): Watch[] {
    return PRECEDENCE.flatMap((from) =>
      from === "registration" ? [...this.#registered.values()] : (this.#watches.get(from) ?? []),
    );
  }

  /** The same object until something changes, so a view may keep what it made of it. It never waits for an agent. */
  get listing(): Listing {
    this.#listing ??= listingOf(this.watches, [...this.#problems.values()].flat());
    return this.#listing;
  }

  /** Says what is wrong with one input, in place of what was said before. */
  report(input: string, problems: string[]): void {
    if (String(problems) === String(this.#problems.get(input) ?? [])) return;
    this.#problems.set(input, problems);
    this.#listing = undefined;
  }

  /** A watch for each source: its old one if its entry is unchanged, else a new one. */
  #watchesFor(sources: Source[], old: Watch[] = []): Watch[] {
    const kept = new Map(old.map((watch) => [JSON.stringify(watch.source), watch]));
    const changed = (watch: Watch): void => {
      this.#listing = undefined;
      this.onChange(watch);
    };
    return sources.map((source) => {
      const key = JSON.stringify(source);
      const watch = kept.get(key) ?? new Watch(source, this.reach, changed);
      kept.delete(key);
      return watch;
    });
  }

  #commit(from: FromFile, watches: Watch[]): void {
    this.#watches.set(from, watches);
    this.#listing = undefined;
  }

  /** Replaces what one source lists, and contacts nobody. */
  list(from: FromFile, sources: Source[]): void {
    this.#commit(from, this.#watchesFor(sources, this.#watches.get(from)));
  }

  /** Adds or replaces one registration, or with no source removes it. It contacts nobody. */
  register(id: string, source?: Source): Watch | undefined {
    const old = this.#registered.get(id);
    const [watch] = source ? this.#watchesFor([source], old && [old]) : [];
    if (watch) this.#registered.set(id, watch);
    else this.#registered.delete(id);
    this.#listing = undefined;
    return watch;
  }

  /** Replaces what one source lists once its new agents have had `ms` to answer. A RegistryError changes nothing. */
  async adopt(from: FromFile, sources: Source[], ms: number): Promise<void> {
    const watches = this.#watchesFor(sources, this.#watches.get(from));
    const old = new Set(this.#watches.get(from));
    await atMost(ms, allKnown(watches.filter((watch) => !old.has(watch))));
    expectDistinct(watches);
    this.#commit(from, watches);
  }

  /** Waits until every agent has answered or timed out, or for `ms`. */
  async discoverAll(ms?: number): Promise<void> {
    const all = allKnown(this.watches);
    await (ms === undefined ? all : atMost(ms, all));
    expectDistinct(this.watches);
  }

  /** Waits only for the agents that could be the one with this id. */
  async discoverOne(id: string): Promise<void> {
    const candidates = this.watches.filter(({ source }) => (source.id ?? id) === id);
    const own = candidates.filter(({ source }) => source.from === "agents.yaml");
    const ownKnown = allKnown(own);
    await new Promise((done) => {
      for (const watch of own) void watch.known().then(() => watch.id === id && done(id));
      void ownKnown.then(done);
    });
    await atMost(CLASH_MS, ownKnown);
    expectDistinct(own);
    await candidates.find((watch) => watch.id === id)?.known();
    // UnknownAgent lists all the others.
    if (!this.listing.agents.has(id)) await this.discoverAll(CLASH_MS * 4);
  }

  /** Asks again each agent that was last asked more than `ms` ago. */
  refresh(ms: number): void {
    const now = performance.now();
    for (const watch of this.watches) {
      const wait = watch.source.from === "agents.yaml" ? ms : STRANGER_FACTOR * ms;
      if (watch.checkedAt === undefined || now - watch.checkedAt >= wait) void watch.check();
    }
  }
}
