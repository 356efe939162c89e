import { assignedIn, type List, type Piece, type Redirect, ShellSyntaxError, type Word } from "./syntax.js";

const MAX_DEPTH = 64;
const PLAIN = /[^\s|&;()<>'"\\$`]+/y;
const QUOTED = /[^"\\$`}]+/y;
const BLANKS = /(?:[^\S\n]|\\\n)*(?:#[^\n]*)?/y;
const NAME = /[A-Za-z_]\w*|[\d@*#?$!-]/y;

interface PendingDocument {
  readonly redirect: Redirect;
  readonly delimiter: string;
  readonly literal: boolean;
}

/** Reads words and here-documents. Words hold commands, so the grammar comes from the subclass. */
export abstract class Scanner {
  protected at = 0;
  private counted = 0;
  private readonly pending: PendingDocument[] = [];

  constructor(
    protected readonly text: string,
    private lineNumber = 0,
    protected depth = 0,
  ) {}

  protected abstract list(): List;
  /** A scanner of the same grammar over other text, which starts on this line. */
  protected abstract over(text: string): Scanner;

  protected get line(): number {
    for (; this.counted < this.at; this.counted++) if (this.text[this.counted] === "\n") this.lineNumber++;
    return this.lineNumber;
  }

  protected fail(): never {
    throw new ShellSyntaxError(this.line);
  }

  protected nested<T>(read: () => T): T {
    if (++this.depth > MAX_DEPTH) this.fail();
    const result = read();
    this.depth--;
    return result;
  }

  protected peek(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    return pattern.exec(this.text)?.[0];
  }

  protected take(pattern: RegExp): string | undefined {
    const found = this.peek(pattern);
    this.at += found?.length ?? 0;
    return found;
  }

  protected accept(token: string): boolean {
    const found = this.text.startsWith(token, this.at);
    if (found) this.at += token.length;
    return found;
  }

  protected skipBlanks(): void {
    this.take(BLANKS);
  }

  protected skipLines(): void {
    for (this.skipBlanks(); this.accept("\n"); this.skipBlanks())
      for (const document of this.pending.splice(0)) this.readDocument(document);
  }

  protected expectDocument(redirect: Redirect): void {
    const delimiter = redirect.word.map((piece) => (piece.kind === "text" ? piece.text : "")).join("");
    const literal = redirect.word.some((piece) => piece.kind === "text" && piece.quoted);
    this.pending.push({ redirect, delimiter, literal });
  }

  private readDocument({ redirect, delimiter, literal }: PendingDocument): void {
    let text = "";
    while (this.at < this.text.length) {
      const written = this.take(/[^\n]*\n?/y) ?? "";
      const line = redirect.operator === "<<-" ? written.replace(/^\t+/, "") : written;
      if (line.replace(/\n$/, "") === delimiter) break;
      text += line;
    }
    redirect.word = literal ? [{ kind: "text", text, quoted: true }] : this.over(text).quoted(undefined);
  }

  /** Skips to the partner of a bracket that has just been read. */
  protected skipBalanced(open: string, close: string): void {
    for (let level = 1; level > 0; this.at++) {
      const character = this.text[this.at] ?? this.fail();
      if (character === open) level++;
      else if (character === close) level--;
    }
  }

  protected word(): Word | undefined {
    this.skipBlanks();
    const pieces: Piece[] = [];
    for (let next = this.pieces(); next; next = this.pieces()) for (const piece of next) pieces.push(piece);
    return pieces.length > 0 ? pieces : undefined;
  }

  private pieces(): Piece[] | undefined {
    const text = this.take(PLAIN);
    if (text?.endsWith("=") && this.accept("(")) {
      this.skipBalanced("(", ")");
      return [{ kind: "text", text, quoted: false }, { kind: "computed" }];
    }
    if (text) return [{ kind: "text", text, quoted: false }];
    if (this.accept("\\\n")) return [];
    if (this.accept("\\")) return [{ kind: "text", text: this.text[this.at++] ?? "", quoted: true }];
    if (this.accept('"')) return this.quoted('"');
    if (this.peek(/\$?'/y)) {
      const written = this.take(/'[^']*'|\$'(?:[^'\\]|\\.)*'/sy) ?? this.fail();
      return [{ kind: "text", text: written.slice(written.indexOf("'") + 1, -1), quoted: true }];
    }
    const expansion = this.take(/[<>]\(/y) ? this.output(false) : this.expansion(false);
    return expansion && [expansion];
  }

  /** Text in which only expansions are special, up to `end` or the end of the input. */
  private quoted(end: string | undefined): Piece[] {
    const pieces: Piece[] = [];
    const literal = (text: string) => pieces.push({ kind: "text", text, quoted: true });
    while (end ? !this.accept(end) : this.at < this.text.length) {
      const escaped = this.take(end ? /\\[$`\\"\n]/y : /\\[$`\\\n]/y);
      const expansion = escaped ? undefined : this.expansion(true);
      if (escaped) literal(escaped.slice(1).replace("\n", ""));
      else if (expansion) pieces.push(expansion);
      else if (end === "}" && this.accept('"')) pieces.push(...this.nested(() => this.quoted('"')));
      else literal(this.take(QUOTED) ?? this.text[this.at++] ?? this.fail());
    }
    if (pieces.length === 0) literal("");
    return pieces;
  }

  private output(quoted: boolean): Piece {
    const script = this.list();
    return this.accept(")") ? { kind: "output", script, quoted } : this.fail();
  }

  private expansion(quoted: boolean): Piece | undefined {
    if (this.text[this.at] === "`") {
      const written = this.take(/`(?:[^`\\]|\\.)*`/sy) ?? this.fail();
      return { kind: "output", script: this.over(written.slice(1, -1).replace(/\\([`$\\])/g, "$1")).list(), quoted };
    }
    if (!this.accept("$")) return undefined;
    if (this.peek(/\(\(/y)) return this.calculation();
    if (this.accept("(")) return this.output(quoted);
    if (this.accept("{")) return this.nested(() => this.braced(quoted));
    const name = this.take(NAME);
    return name ? { kind: "variable", name, quoted } : { kind: "text", text: "$", quoted };
  }

  /** From `((` to `))`. */
  protected calculation(): Piece {
    const start = this.at;
    this.accept("(");
    this.skipBalanced("(", ")");
    return { kind: "computed", assigns: assignedIn(this.text.slice(start, this.at)) };
  }

  private braced(quoted: boolean): Piece {
    const name = this.take(NAME) ?? "";
    if (this.accept("}")) return { kind: "variable", name, quoted };
    const operator = this.take(/:?[-=]/y);
    if (operator)
      return { kind: "variable", name, quoted, fallback: this.quoted("}"), keepsFallback: operator.endsWith("=") };
    this.skipBalanced("{", "}");
    return { kind: "computed" };
  }
}
