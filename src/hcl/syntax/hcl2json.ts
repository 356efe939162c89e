// The only module that touches @cdktf/hcl2json. Its wrapper is asynchronous, but the Go functions behind it
// answer before they return, so that the evaluator can parse an expression at the moment it needs it.

interface RawRange {
  readonly start: { readonly byte: number };
  readonly end: { readonly byte: number };
}

export interface RawStep {
  readonly type: "nameTraversal" | "indexTraversal";
  readonly segment: string;
  readonly range: RawRange;
}

export interface RawNode {
  /** Empty for an object key, parentheses and a splat's element. */
  readonly type: string;
  /** In UTF-8 bytes, and usually only the first token's. */
  readonly range: RawRange;
  readonly children: readonly RawNode[] | null;
  readonly meta?: {
    /** The node's whole source. */
    readonly value?: string;
    readonly type?: string;
    readonly name?: string;
    readonly operator?: string;
    readonly traversal?: readonly RawStep[];
    readonly expandedFinalArgument?: boolean;
    readonly keyVar?: string;
    readonly valVar?: string;
    readonly groupedValue?: boolean;
  };
}

export interface ParserError {
  readonly line: number;
  readonly message: string;
}

type GoFunction = (file: string, text: string, answer: (error: string | null, json: string) => void) => void;
type GoExports = Record<"parse" | "getExpressionAst", GoFunction>;

const FILE_NAME = "tfcheck-input";
const DIAGNOSTIC = /tfcheck-input:(\d+),[\d,-]+: /;
/** Go's loader leaves these behind, and a global `require` misleads other libraries about where they run. */
const LEAKED_GLOBALS = ["require", "fs", "Go"];

let go: GoExports | undefined;
let starting: Promise<void> | undefined;

export function startParser(): Promise<void> {
  starting ??= (async () => {
    const absent = LEAKED_GLOBALS.filter((name) => !(name in globalThis));
    const { parse } = await import("@cdktf/hcl2json");
    await parse(FILE_NAME, "");
    go = Reflect.get(globalThis, "__parse_terraform_config_wasm__");
    for (const name of absent) Reflect.deleteProperty(globalThis, name);
  })();
  return starting;
}

function call(name: keyof GoExports, text: string): { error: string } | { json: string } {
  let result: { error: string } | { json: string } | undefined;
  go?.[name](FILE_NAME, text, (error, json) => {
    result = error ? { error } : { json };
  });
  if (!result) throw new Error("the HCL parser is not running");
  return result;
}

/** The first diagnostic. What precedes it may quote the whole input. */
function firstDiagnostic(error: string): ParserError {
  const [, line = "1", message = "Invalid syntax."] = error.split(DIAGNOSTIC, 3);
  const plain = message.replace(/ at tfcheck-input:(\d+),[\d,-]*\d/g, " on line $1");
  return { line: Number(line), message: plain.replace(/\]$/, "").replace(/\s+/g, " ").trim() };
}

export function syntaxErrorIn(text: string): ParserError | undefined {
  const result = call("parse", text);
  // Other errors are about valid files that have no JSON form.
  return "error" in result && result.error.startsWith("parse config") ? firstDiagnostic(result.error) : undefined;
}

/** Undefined when the file has no JSON form. */
export function fileAsJson(text: string): unknown {
  const result = call("parse", text);
  return "json" in result ? JSON.parse(result.json) : undefined;
}

/** Undefined when the text is no expression. */
export function rawTree(text: string): RawNode | undefined {
  const result = call("getExpressionAst", text);
  return "json" in result ? (JSON.parse(result.json) ?? undefined) : undefined;
}
