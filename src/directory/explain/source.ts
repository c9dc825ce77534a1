import { type Document, isAlias, isMap, isNode, isScalar, isSeq, type Node, parseDocument } from "yaml";
import type { Path, Span } from "../findings.ts";

/** Where a path leads in the text. When it is not `exact`, these are the places of the nearest parent. */
export interface Spot {
  key: Span | undefined;
  value: Span | undefined;
  exact: boolean;
}

export interface Line extends Span {
  /** Counted from 1. */
  number: number;
  text: string;
}

const parse = (text: string): Document => parseDocument(text, { uniqueKeys: false, prettyErrors: false });

/** A file's text, with its lines and the places of its values. The `yaml` library only locates; it decides no value. */
export class Source {
  readonly text: string;
  #document: Document | undefined;
  #lines: Line[] | undefined;
  #finds = 0;

  constructor(text: string) {
    // `yaml` takes a lone CR for text. The length stays, and so every offset.
    this.text = text.replace(/\r(?!\n)/g, "\n");
  }

  get document(): Document {
    this.#document ??= parse(this.text);
    return this.#document;
  }

  get lines(): Line[] {
    let start = 0;
    this.#lines ??= this.text.split("\n").map((whole, at) => {
      const text = whole.replace(/\r$/, "");
      const line = { number: at + 1, text, start, end: start + text.length };
      start += whole.length + 1;
      return line;
    });
    return this.#lines;
  }

  lineAt(offset: number): Line {
    return this.lines.findLast(({ start }) => start <= offset) as Line;
  }

  slice(span: Span | undefined): string {
    return span ? this.text.slice(span.start, span.end) : "";
  }

  find(path: Path): Spot {
    const block = this.#finds++ < 2 ? blockOf(this.text, String(path[0])) : undefined;
    const part = block && parse(block[0]);
    return block && part?.errors.length === 0 ? spotIn(part, path, block.index) : spotIn(this.document, path, 0);
  }
}

function spotIn(document: Document, path: Path, offset: number): Spot {
  const spanOf = (node: unknown): Span | undefined =>
    isNode(node) && node.range ? { start: offset + node.range[0], end: offset + node.range[1] } : undefined;
  let node: unknown = document.contents;
  let key: Span | undefined;
  for (const step of path) {
    const parent: Node | undefined = isAlias(node) ? node.resolve(document) : (node as Node);
    const pair = isMap(parent)
      ? parent.items.find((item) => isScalar(item.key) && String(item.key.value) === String(step))
      : undefined;
    const item = isSeq(parent) ? parent.items[Number(step)] : undefined;
    if (!pair && !item) return { key, value: spanOf(node), exact: false };
    key = spanOf(pair?.key);
    node = pair ? pair.value : item;
  }
  return { key, value: spanOf(node), exact: !isAlias(node) };
}

/**
 * The lines of one top-level field, where they are plain to see. They parse several times sooner than the whole file,
 * which tells when thousands of files each have a warning or two.
 */
function blockOf(text: string, key: string): RegExpExecArray | undefined {
  const blocks = /^[a-z]+$/.test(key)
    ? [...text.matchAll(new RegExp(`^${key}:[^\\n]*(?:\\n[ \\t\\r#-][^\\n]*|\\n(?=\\n))*\\n?`, "gm"))]
    : [];
  return blocks.length === 1 && !blocks[0]?.[0].includes("*") ? blocks[0] : undefined;
}
