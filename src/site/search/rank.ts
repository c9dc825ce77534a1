// The one ranking, of `roster search` and of the home page.
import MiniSearch, { type Query } from "minisearch";
import type { Listing } from "./listing.ts";
import { swapsOf, wordsOf } from "./words.ts";

const WEIGHTS = { name: 6, id: 6, domains: 3, skills: 1.5, owner: 1.5, description: 1, hosts: 0.5 };
const MOST_WORDS = 16;
const LONGEST_WORD = 64;

/** A score for each listing, by position; 0 where it does not match. */
type Scores = Float32Array;

const joined = (text: string): string => wordsOf(text).join("");

function textOf(listing: Listing, field: keyof typeof WEIGHTS): string {
  // "tidewatch" finds tide-watch.
  if (field === "id") return `${listing.id} ${listing.id.replaceAll("-", "")}`;
  return field === "domains" ? listing.domains.join(" ") : listing[field];
}

/** Short words and numbers are too near to others to be guessed at. */
function withTypos(word: string): Query {
  if (word.length < 4 || /^\d+$/.test(word)) return word;
  return { queries: [{ queries: [word], fuzzy: word.length < 7 ? 1 : 2 }, ...swapsOf(word)] };
}

/**
 * Indexes listings that are in browsing order, in slices so that a page stays responsive meanwhile. The result finds
 * those that hold every word of a query: an exact id or name first, then by score, and deprecated ones last.
 */
export async function createRanking(listings: Listing[]): Promise<(query: string) => Listing[]> {
  const index = new MiniSearch<number>({
    idField: "at",
    fields: Object.keys(WEIGHTS),
    extractField: (at, field) => (field === "at" ? at : textOf(listings[at] as Listing, field as keyof typeof WEIGHTS)),
    tokenize: wordsOf,
    processTerm: (word) => word.slice(0, LONGEST_WORD),
    searchOptions: { boost: WEIGHTS, prefix: true },
  });
  await index.addAllAsync([...listings.keys()], { chunkSize: 250 });
  const names = listings.map(({ id, name }) => [joined(id), joined(name)]);

  // A keystroke changes one word, so the scores of the others are kept.
  const recent = new Map<string, Scores>();
  function scoresOf(word: string, typos: boolean): Scores {
    const key = `${typos} ${word}`;
    const known = recent.get(key);
    if (known) return known;
    const scores = new Float32Array(listings.length);
    for (const { id, score } of index.search(typos ? withTypos(word) : word)) scores[id] = score;
    if (recent.size >= 8 * MOST_WORDS) recent.clear();
    recent.set(key, scores);
    return scores;
  }

  function rank(columns: Scores[], whole: string): Listing[] {
    const hits: { listing: Listing; tier: number; score: number }[] = [];
    listings.forEach((listing, at) => {
      if (!columns.every((scores) => scores[at])) return;
      const exact = names[at]?.indexOf(whole) ?? -1;
      const tier = (listing.status === "deprecated" ? 3 : 0) + (exact < 0 ? 2 : exact);
      hits.push({ listing, tier, score: columns.reduce((sum, scores) => sum + (scores[at] as number), 0) });
    });
    return hits.sort((a, b) => a.tier - b.tier || b.score - a.score).map(({ listing }) => listing);
  }

  return (query) => {
    const typed = wordsOf(query);
    if (typed.length === 0) return query.trim() ? [] : listings;
    const words = [...new Set(typed)].slice(0, MOST_WORDS).map((word) => word.slice(0, LONGEST_WORD));
    const search = (isTypo: (word: string) => boolean): Listing[] =>
      rank(
        words.map((word) => scoresOf(word, isTypo(word))),
        typed.join(""),
      );
    // A word that some entry holds is taken as meant, so "tide" does not bring "time", unless that finds nothing.
    const hits = search((word) => !scoresOf(word, false).some(Boolean));
    return hits.length > 0 ? hits : search(() => true);
  };
}
