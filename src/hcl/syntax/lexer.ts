// Finds where things begin and end, which hcl2json does not tell. It judges no syntax but nesting.
import { MAX_NESTING } from "../limits.js";
import { type Span, SyntaxProblem, TooDeep } from "./tree.js";

/** Literal text, or a whole `${...}` or `%{...}` sequence. */
export interface Piece extends Span {
  readonly kind: "text" | "interpolation" | "directive";
  /** What is between a sequence's braces. */
  readonly tokens?: readonly Token[];
}

export interface TemplateToken extends Span {
  readonly kind: "template";
  readonly style: "quoted" | "heredoc" | "indented" | "bare";
  readonly pieces: readonly Piece[];
}

export type Token =
  TemplateToken | (Span & { readonly kind: "word" | "symbol" | "open" | "close" | "newline" | "comment" });

const WORD = /[\p{ID_Start}_][\p{ID_Continue}-]*|\d+/uy;
const HEREDOC = /<<(-?)([\p{ID_Start}_][\p{ID_Continue}-]*)\r?\n/uy;
const QUOTED_STOP = /\\.|\$\$\{|%%\{|[$%]\{|["\n]/g;
const LINE_STOP = /\$\$\{|%%\{|[$%]\{|\n/g;
const DEPTH_CHANGES = new Map([
  ["if", 1],
  ["for", 1],
  ["endif", -1],
  ["endfor", -1],
]);
const OPERATORS = "+-*/%<>!?&|=.";

export function tokenize(text: string): Token[] {
  return new Lexer(text).tokens(0, false);
}

/** A template file, or a string in JSON syntax. */
export function tokenizeTemplate(text: string): TemplateToken {
  return new Lexer(text).template(0, "bare", 0);
}

interface Level {
  readonly closer?: string;
  chain: number;
  endsAtNewline: boolean;
}

/** How deep the parser's recursion would be: every open bracket counts, and so does each link of `a + b + c`. */
class Nesting {
  private readonly levels: Level[] = [];
  private level: Level;

  constructor(
    public depth: number,
    endsAtNewline: boolean,
  ) {
    this.level = { chain: 0, endsAtNewline };
  }

  get isOutermost(): boolean {
    return this.levels.length === 0;
  }

  follow(token: Token, text: string): void {
    const first = text.charAt(token.start);
    if (token.kind === "open") {
      this.extendChain();
      this.levels.push(this.level);
      this.level = { closer: ")]}"["([{".indexOf(first)], chain: 0, endsAtNewline: first === "{" };
    } else if (first === this.level.closer) {
      this.endChain();
      this.level = this.levels.pop() ?? this.level;
    } else if (token.kind === "newline" ? this.level.endsAtNewline : first === ",") this.endChain();
    else if (token.kind === "symbol" && OPERATORS.includes(first)) {
      // `=>` shows that these braces hold a for expression, which runs on over newlines.
      if (text.startsWith("=>", token.start)) this.level.endsAtNewline = false;
      this.extendChain();
    } else if (token.kind === "word" && token.end - token.start === 2 && text.startsWith("in", token.start)) {
      if (!/^\s*[=:]/.test(text.slice(token.end, token.end + 80))) this.level.endsAtNewline = false;
    }
    checkDepth(this.depth, token.start);
  }

  private extendChain(): void {
    this.level.chain++;
    this.depth++;
  }

  private endChain(): void {
    this.depth -= this.level.chain;
    this.level.chain = 0;
  }
}

export function checkDepth(depth: number, offset: number): void {
  if (depth > MAX_NESTING) throw new TooDeep(`Nesting is deeper than the limit of ${MAX_NESTING}.`, offset);
}

class Lexer {
  private at = 0;

  constructor(private readonly text: string) {}

  /** To the end of the text, or past the brace that closes the template sequence. */
  tokens(depth: number, inSequence: boolean): Token[] {
    const tokens: Token[] = [];
    const nesting = new Nesting(depth, !inSequence);
    const start = this.at;
    for (let token = this.next(nesting.depth); token; token = this.next(nesting.depth)) {
      if (inSequence && nesting.isOutermost && this.text[token.start] === "}") return tokens;
      nesting.follow(token, this.text);
      tokens.push(token);
    }
    if (inSequence) throw new SyntaxProblem("Unclosed template sequence; There is no closing brace.", start);
    return tokens;
  }

  private next(depth: number): Token | undefined {
    const { text } = this;
    while (text[this.at] === " " || text[this.at] === "\t" || text[this.at] === "\r") this.at++;
    const start = this.at;
    const first = text[start];
    if (first === undefined) return undefined;
    if (first === '"') {
      this.at++;
      return this.template(start, "quoted", depth);
    }
    const heredoc = first === "<" && this.match(HEREDOC);
    if (heredoc) return this.template(start, heredoc[1] ? "indented" : "heredoc", depth, heredoc[2]);
    return { kind: this.skipPlain(first), start, end: this.at };
  }

  private skipPlain(first: string): Exclude<Token["kind"], "template"> {
    const { text, at } = this;
    if (first === "#" || text.startsWith("//", at)) {
      this.at = this.find("\n", at);
      return "comment";
    }
    if (text.startsWith("/*", at)) {
      this.at = Math.min(this.find("*/", at + 2) + 2, text.length);
      return "comment";
    }
    if (this.match(WORD)) return "word";
    this.at++;
    if (first === "\n") return "newline";
    return "([{".includes(first) ? "open" : ")]}".includes(first) ? "close" : "symbol";
  }

  /** Text is cut at each line's end, as OpenTofu cuts it: a `~` strips only the piece beside it. */
  template(start: number, style: TemplateToken["style"], depth: number, marker?: string): TemplateToken {
    const pieces: Piece[] = [];
    let nested = depth + 1;
    for (let atLineStart = true; !(atLineStart && this.skipMarker(marker)); ) {
      const stop = this.skipText(style === "quoted" ? QUOTED_STOP : LINE_STOP, pieces);
      if (stop === undefined && style === "bare") break;
      if (stop === undefined || (stop === "\n" && style === "quoted"))
        throw new SyntaxProblem("Unterminated template string; No closing marker was found for the string.", start);
      if (stop === '"') break;
      atLineStart = stop === "\n";
      if (!atLineStart) nested = Math.max(depth + 1, nested + this.skipSequence(nested, pieces));
    }
    return { kind: "template", style, pieces, start, end: this.at };
  }

  private skipMarker(marker: string | undefined): boolean {
    if (marker === undefined) return false;
    const end = this.find("\n", this.at);
    const closes = this.text.slice(this.at, end).trim() === marker;
    if (closes) this.at = end;
    return closes;
  }

  /** Moves past literal text and what stopped it, which it returns. */
  private skipText(stops: RegExp, pieces: Piece[]): string | undefined {
    const start = this.at;
    let stop = this.match(stops)?.[0];
    while (stop !== undefined && (stop.length === 3 || stop.startsWith("\\"))) stop = this.match(stops)?.[0];
    if (stop === undefined) this.at = this.text.length;
    const end = stop === undefined || stop === "\n" ? this.at : this.at - stop.length;
    if (end > start) pieces.push({ kind: "text", start, end });
    return stop;
  }

  /** Returns how the sequence changes the depth of directives. */
  private skipSequence(depth: number, pieces: Piece[]): number {
    const start = this.at - 2;
    checkDepth(depth, start);
    const tokens = this.tokens(depth, true);
    const kind = this.text[start] === "$" ? "interpolation" : "directive";
    pieces.push({ kind, start, end: this.at, tokens });
    const keyword = kind === "directive" && tokens.find((token) => token.kind === "word");
    return (keyword && DEPTH_CHANGES.get(this.text.slice(keyword.start, keyword.end))) || 0;
  }

  private match(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text);
    if (found) this.at = pattern.lastIndex;
    return found;
  }

  private find(needle: string, from: number): number {
    const found = this.text.indexOf(needle, from);
    return found < 0 ? this.text.length : found;
  }
}
