import pLimit from "p-limit";
import { type Discovery, discover, type Reach } from "./discover.ts";
import type { Standing } from "./listing.ts";
import type { Source } from "./source.ts";

const AT_ONCE = 128;
// A hanging agent gives up its place in the queue long before its time-out, so any number of them stall no other.
const PLACE_MS = 250;

const queue = pLimit(AT_ONCE);

/** Waits for the work, but for no longer than `ms`. */
export function atMost(ms: number, work: Promise<unknown>): Promise<void> {
  return new Promise((done) => {
    const timer = setTimeout(done, ms);
    void work.then(() => {
      clearTimeout(timer);
      done();
    });
  });
}

/** What is known of one listed agent. */
export class Watch implements Standing {
  readonly source: Source;
  id: string | undefined;
  found: Discovery;
  since = 0;
  /** When it last answered or failed to. */
  checkedAt: number | undefined;
  readonly #reach: Reach;
  readonly #onChange: (watch: Watch) => void;
  #checking: Promise<void> | undefined;

  constructor(source: Source, reach: Reach, onChange: (watch: Watch) => void) {
    this.source = source;
    this.id = source.id;
    this.found = { state: "unavailable", reason: source.held ?? "It has not answered yet." };
    this.#reach = reach;
    this.#onChange = onChange;
  }

  /** Asks the agent again, unless it is being asked already. */
  check(): Promise<void> {
    if (this.source.held) return Promise.resolve();
    this.#checking ??= new Promise((done) => queue(() => atMost(PLACE_MS, this.#ask().then(done))));
    return this.#checking;
  }

  /** Waits for the first answer only. */
  known(): Promise<void> {
    return this.checkedAt === undefined ? this.check() : Promise.resolve();
  }

  async #ask(): Promise<void> {
    const before = this.found;
    this.found = await discover(this.source, this.#reach, before);
    this.checkedAt = performance.now();
    this.#checking = undefined;
    if (this.found === before) return;
    if (this.found.state === "available" && (before.state !== "available" || this.found.spec.agent_id !== this.id)) {
      this.id = this.found.spec.agent_id;
      this.since = this.checkedAt;
    }
    this.#onChange(this);
  }
}
