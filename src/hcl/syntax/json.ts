// JSON with what JSON.parse drops: offsets, repeated keys and the digits of big numbers.
import { checkDepth } from "./lexer.js";
import { type Expr, type ObjectItem, SyntaxProblem } from "./tree.js";

const SPACE = /[ \t\r\n]*/y;
const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const KEYWORD = /true|false|null/y;

/** A tree of objects, tuples, numbers and literals. */
export function readJson(text: string): Expr {
  const reader = new Reader(text);
  const value = reader.value(0);
  reader.expect("", "Extraneous data after the value.");
  return value;
}

class Reader {
  private at = 0;

  constructor(private readonly text: string) {}

  value(depth: number): Expr {
    this.match(SPACE);
    const start = this.at;
    checkDepth(depth, start);
    if (this.skip("{")) return { kind: "object", items: this.list("}", () => this.item(depth)), start, end: this.at };
    if (this.skip("["))
      return { kind: "tuple", items: this.list("]", () => this.value(depth + 1)), start, end: this.at };
    if (this.text[start] === '"') return this.string();
    const digits = this.match(NUMBER);
    if (digits) return { kind: "number", digits, start, end: this.at };
    const keyword = this.match(KEYWORD);
    if (keyword) return { kind: "literal", value: JSON.parse(keyword), start, end: this.at };
    throw new SyntaxProblem("Invalid JSON; A value was expected here.", start);
  }

  expect(character: string, problem: string): void {
    if (!this.skip(character)) throw new SyntaxProblem(`Invalid JSON; ${problem}`, this.at);
  }

  private item(depth: number): ObjectItem {
    this.match(SPACE);
    if (this.text[this.at] !== '"') throw new SyntaxProblem("Invalid JSON; A quoted name was expected here.", this.at);
    const key = this.string();
    this.expect(":", "A colon must follow a property's name.");
    return { key, value: this.value(depth + 1) };
  }

  private list<T>(closer: string, read: () => T): T[] {
    const items: T[] = [];
    if (this.skip(closer)) return items;
    do items.push(read());
    while (this.skip(","));
    this.expect(closer, `A comma or "${closer}" was expected here.`);
    return items;
  }

  private string(): Expr {
    const { text } = this;
    const start = this.at++;
    while (this.at < text.length && text[this.at] !== '"') this.at += text[this.at] === "\\" ? 2 : 1;
    try {
      const value: string = JSON.parse(text.slice(start, ++this.at));
      return { kind: "literal", value: value.normalize(), start, end: this.at };
    } catch {
      throw new SyntaxProblem("Invalid JSON; The string is not closed, or holds a bad escape or character.", start);
    }
  }

  private skip(character: string): boolean {
    this.match(SPACE);
    const found = this.text.charAt(this.at) === character;
    if (found) this.at++;
    return found;
  }

  private match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text)?.[0];
    this.at += found?.length ?? 0;
    return found;
  }
}
