import type { Place } from "../../model/site.js";
import { memoize, remember, unique } from "../../support/collections.js";
import type { SourceFile } from "./file.js";
import { readJson } from "./json.js";
import { type Token, tokenize } from "./lexer.js";
import { childrenOf, type Expr, literalOf } from "./tree.js";

const MARKER = "tfcheck:ignore";
const DIRECTIVE = /^(?:#+|\/\/|\/\*)?\s*tfcheck:ignore[ \t]+([^\s,]+(?:,[ \t]*[^\s,/]+\/[^\s,]+)*)/;

interface Ignore {
  readonly rules: readonly string[];
  readonly firstLine: number;
  readonly lastLine: number;
}

export function ignoredAt(file: SourceFile, { line }: Place): string[] {
  return unique(rulesByLine(file).get(line) ?? []);
}

const rulesByLine = memoize((file: SourceFile) => {
  const byLine = new Map<number, Set<string>>();
  if (!file.text.includes(MARKER)) return byLine;
  const ignores = file.isJson ? jsonIgnores(file, readJson(file.text)) : commentIgnores(file);
  for (const { rules, firstLine, lastLine } of ignores)
    for (let line = firstLine; line <= lastLine; line++)
      for (const rule of rules) remember(byLine, line, () => new Set<string>()).add(rule);
  return byLine;
});

function rulesIn(comment: string): string[] {
  const list = DIRECTIVE.exec(comment.startsWith("/*") ? comment.slice(0, -2) : comment)?.[1];
  return list ? list.split(",").map((rule) => rule.trim()) : [];
}

/** A `"//"` property covers the object that holds it. */
function jsonIgnores(file: SourceFile, node: Expr, start = node.start): Ignore[] {
  if (node.kind !== "object") return childrenOf(node).flatMap((child) => jsonIgnores(file, child));
  return node.items.flatMap(({ key, value }) =>
    literalOf(key) === "//"
      ? [{ rules: rulesIn(String(literalOf(value))), firstLine: file.lineAt(start), lastLine: file.lineAt(node.end) }]
      : jsonIgnores(file, value, key.start),
  );
}

/** A comment covers what starts or ends on its line or, when it stands alone, what starts on the next line of code. */
function commentIgnores(file: SourceFile): Ignore[] {
  const lines = splitLines(tokenize(file.text));
  const ignores: Ignore[] = [];
  let waiting: string[] = [];
  for (const { tokens, first, last } of lines) {
    for (const { kind, start, end } of tokens)
      if (kind === "comment") waiting.push(...rulesIn(file.text.slice(start, end)));
    if (tokens.every(({ kind }) => kind === "comment")) continue;
    if (waiting.length > 0)
      ignores.push({ rules: waiting, firstLine: file.lineAt(first), lastLine: file.lineAt(last) });
    waiting = [];
  }
  return ignores;
}

/** A line's tokens, and offsets that reach to the other end of each bracket that it opens or closes. */
interface Line {
  readonly tokens: Token[];
  first: number;
  last: number;
}

function splitLines(tokens: readonly Token[]): Line[] {
  const lines: Line[] = [];
  const openers: Line[] = [];
  let line: Line | undefined;
  for (const token of tokens) {
    if (token.kind === "newline") {
      line = undefined;
      continue;
    }
    if (!line) {
      line = { tokens: [], first: token.start, last: token.end };
      lines.push(line);
    }
    line.tokens.push(token);
    line.last = token.end;
    if (token.kind === "open") openers.push(line);
    const opener = token.kind === "close" ? openers.pop() : undefined;
    if (opener) {
      opener.last = token.end;
      line.first = Math.min(line.first, opener.first);
    }
  }
  return lines;
}
