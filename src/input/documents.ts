// Finds the JSON objects in a stream that wrappers and Terragrunt may have added lines and prefixes to.
import { InputError } from "../support/errors.js";
import { MAX_PLAN_CONTAINERS, MAX_PLAN_DEPTH, requireRoomFor, tooDeep } from "./limits.js";

export type Found =
  | { readonly json: Record<string, unknown> }
  | { readonly broken: "truncated" | "malformed"; readonly text: string; readonly offset: number };

// The setup actions' wrappers repeat the whole plan in workflow commands, so those lines are passed over.
const WORKFLOW_COMMAND = /(?:::debug::|::set-output |##\[)[^\r\n]*/;
const OBJECT_AT_LINE_START = /^[ \t\uFEFF]*\{(?=\s*["}])/;
const PLAN_AFTER_PREFIX = /\{(?="format_version")/;

/** Scanning costs a third as much as parsing, so longer texts are sampled, and scanned only if they look odd. */
const SCANNED_WHOLE = 1024 * 1024;
const SAMPLE = { every: 2048, length: 128 };

export function* findObjects(text: string, name: string): Generator<Found> {
  const whole = text.length > SCANNED_WHOLE && parseIfOrdinary(text, name);
  if (whole && "json" in whole) {
    if (nestsDeeper(whole.json, MAX_PLAN_DEPTH)) throw tooDeep(name);
    return yield whole;
  }

  const next = new RegExp(
    [WORKFLOW_COMMAND, OBJECT_AT_LINE_START, PLAN_AFTER_PREFIX].map(({ source }) => source).join("|"),
    "gm",
  );
  for (let match = next.exec(text); match; match = next.exec(text)) {
    if (match[0].trimStart() !== "{") continue;
    const start = next.lastIndex - 1;
    const { end, closed } = extentOf(text, start, name);
    next.lastIndex = end;
    yield closed
      ? parse(text.slice(start, end), start)
      : { broken: "truncated", text: text.slice(start, end), offset: end };
  }
}

const isContainer = (node: unknown): node is Record<string, unknown> => typeof node === "object" && node !== null;

function nestsDeeper(node: Record<string, unknown>, levels: number): boolean {
  if (levels === 0) return true;
  if (Array.isArray(node)) {
    for (const item of node) if (isContainer(item) && nestsDeeper(item, levels - 1)) return true;
    return false;
  }
  for (const key in node) {
    const member = node[key];
    if (isContainer(member) && nestsDeeper(member, levels - 1)) return true;
  }
  return false;
}

function parse(text: string, start: number): Found {
  try {
    return { json: JSON.parse(text) };
  } catch (error) {
    // The rest of the parser's message quotes the text.
    const position = Number(/in JSON at position (\d+)/.exec(String(error))?.[1] ?? 0);
    return { broken: "malformed", text, offset: start + position };
  }
}

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const NEWLINE = 0x0a;
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;
/** Setting this bit turns a square bracket into its brace. */
const BRACE_BIT = 0x20;

/** Parses a text that is shaped like one object, unless its samples are crowded with brackets. */
function parseIfOrdinary(text: string, name: string): Found | undefined {
  const firstBreak = text.indexOf("\n");
  const isOneLine = firstBreak < 0 || firstBreak >= text.length - 2;
  if (!text.startsWith("{") || !(isOneLine || firstBreak <= 2)) return undefined;
  let opened = 0;
  for (let start = 0; start < text.length; start += SAMPLE.every)
    for (let at = start; at < start + SAMPLE.length; at++)
      if ((text.charCodeAt(at) | BRACE_BIT) === OPEN_BRACE) opened++;
  const containers = opened * (SAMPLE.every / SAMPLE.length);
  if (containers >= MAX_PLAN_CONTAINERS / 2) return undefined;
  requireRoomFor(name, text.length, containers);
  return parse(text, 0);
}

/** Matches brackets, so that limits are enforced before anything is built. */
function extentOf(text: string, start: number, name: string): { end: number; closed: boolean } {
  const { length } = text;
  let depth = 0;
  let containers = 0;
  for (let at = start; at < length; at++) {
    let code = text.charCodeAt(at);
    if (code === QUOTE) {
      for (at++; at < length; at++) {
        code = text.charCodeAt(at);
        if (code > BACKSLASH) continue;
        if (code === QUOTE) break;
        if (code === BACKSLASH) at++;
        else if (code === NEWLINE) return { end: at, closed: false };
      }
    } else if ((code | BRACE_BIT) === OPEN_BRACE) {
      if (++depth > MAX_PLAN_DEPTH) throw tooDeep(name);
      if (++containers > MAX_PLAN_CONTAINERS)
        throw new InputError(`${name} holds more than ${MAX_PLAN_CONTAINERS} objects and lists, the limit for a plan`);
    } else if ((code | BRACE_BIT) === CLOSE_BRACE && --depth === 0) {
      requireRoomFor(name, at - start, containers);
      return { end: at + 1, closed: true };
    }
  }
  return { end: length, closed: false };
}
