// YAML and JSON files as data that still knows its lines.
import type { Document, DocumentOptions, ErrorCode, ParseOptions, SchemaOptions } from "yaml";
import type { Path } from "../model/value.js";
import { InputError } from "../support/errors.js";
import { displayPath, readText } from "../support/files.js";

type Yaml = typeof import("yaml");

export interface DataFile {
  readonly file: string;
  readonly data: unknown;
  /** The line of the key or item at `path`, else of the closest thing around it. */
  lineOf(path: Path): number;
}

const DIALECTS = {
  // YAML 1.2 whatever the file's directive says, so that `off` and dates stay text.
  tfcheck: { schema: "core", merge: true, stringKeys: true },
  ansible: { version: "1.1", uniqueKeys: false },
  json: { schema: "json", uniqueKeys: false },
} satisfies Record<string, ParseOptions & DocumentOptions & SchemaOptions>;

// The parser's own messages may quote the file, and an Ansible file may hold secrets.
const SYNTAX_PROBLEMS: Partial<Record<ErrorCode, string>> = {
  DUPLICATE_KEY: "this key is given twice",
  TAB_AS_INDENT: "YAML is indented with spaces, not tabs",
  BAD_INDENT: "the indentation is wrong, or a bracket above is not closed",
  MULTIPLE_DOCS: "a second YAML document starts here, and only one is allowed",
  MISSING_CHAR: "a quote, bracket, comma, colon or dash is missing",
  BLOCK_AS_IMPLICIT_KEY: 'the indentation is wrong, or a value that holds ": " needs quotes',
  MULTILINE_IMPLICIT_KEY: "a colon is missing, or the space after it",
  BAD_DQ_ESCAPE: "a backslash inside double quotes starts an escape: use single quotes",
  BAD_ALIAS: "a value that starts with * needs quotes",
  BAD_SCALAR_START: "a value that starts with this character needs quotes",
};

export async function readDataFile(file: string, dialect: keyof typeof DIALECTS): Promise<DataFile> {
  const text = readText(file);
  const yaml = await import("yaml");
  const lineCounter = new yaml.LineCounter();
  const lineAt = (offset: number) => Math.max(1, lineCounter.linePos(offset).line);
  const fault = (offset: number, problem: string) =>
    new InputError(`${displayPath(file)}:${lineAt(offset)}: ${problem}`);

  try {
    const options = { ...DIALECTS[dialect], lineCounter, prettyErrors: false, logLevel: "error" } as const;
    const document = yaml.parseDocument(text, options);
    const [error] = document.errors;
    const language = dialect === "json" || file.endsWith(".json") ? "JSON" : "YAML";
    if (error) throw fault(error.pos[0], SYNTAX_PROBLEMS[error.code] ?? `this is not valid ${language}`);
    const alias = danglingAlias(yaml, document);
    if (alias !== undefined) throw fault(alias, "a value that starts with * needs quotes, unless it names an anchor");
    return { file, data: document.toJS(), lineOf: (path) => lineAt(offsetOf(yaml, document, path)) };
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`${displayPath(file)}: its nesting, aliases or merge keys cannot be expanded`);
  }
}

/** Reads strict JSON without loading the YAML parser, which is needed only to place a fault. */
export async function readJson(file: string): Promise<unknown> {
  const text = readText(file);
  if (text.trim() === "") throw new InputError(`${displayPath(file)} is empty`);
  try {
    return JSON.parse(text);
  } catch (error) {
    const position = /in JSON at position (\d+)/.exec(String(error))?.[1];
    if (position === undefined) await readDataFile(file, "json");
    const line = position === undefined ? "" : `:${text.slice(0, Number(position)).split("\n").length}`;
    throw new InputError(`${displayPath(file)}${line}: this is not valid JSON`);
  }
}

function danglingAlias(yaml: Yaml, document: Document): number | undefined {
  const anchors = new Set<string>();
  let offset: number | undefined;
  yaml.visit(document, {
    Node(_, node) {
      if (yaml.isAlias(node) && !anchors.has(node.source)) offset ??= node.range?.[0];
      if (node.anchor) anchors.add(node.anchor);
    },
  });
  return offset;
}

function offsetOf(yaml: Yaml, document: Document, path: Path): number {
  let node: unknown = document.contents;
  let marker = node;
  for (const step of path) {
    if (yaml.isMap(node)) {
      const pair = node.items.findLast(({ key }) => yaml.isScalar(key) && String(key.value) === String(step));
      [marker, node] = [pair?.key ?? marker, pair?.value];
    } else if (yaml.isSeq(node)) {
      node = node.items[Number(step)];
      marker = node ?? marker;
    } else break;
  }
  return (yaml.isNode(marker) && marker.range?.[0]) || 0;
}
