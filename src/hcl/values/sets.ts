import { hole } from "../../model/holes.js";
import { Unknown } from "../../model/value.js";
import { compareNumbers, formatNumber, isNum } from "./number.js";
import { expanded, unmarked } from "./read.js";
import { isSymbolic } from "./symbols.js";
import {
  compareBytes,
  Dict,
  firstUnknown,
  holdsSecret,
  Lazy,
  markIf,
  reveal,
  Seq,
  type Type,
  type Val,
} from "./value.js";

const GO_ESCAPES: Readonly<Record<string, string>> = {
  "\n": "\\n",
  "\r": "\\r",
  "\t": "\\t",
  '"': '\\"',
  "\\": "\\\\",
};

/** The text by which OpenTofu orders a set of collections. Values of one type are equal when theirs are. */
export function fingerprint(marked: Val): string {
  const value = reveal(marked);
  if (value === null) return "~";
  if (typeof value === "boolean") return value ? "T" : "F";
  if (typeof value === "string") return `"${value.replace(/[\n\r\t"\\]/g, (found) => GO_ESCAPES[found] ?? found)}"`;
  if (isNum(value)) return formatNumber(value);
  if (value instanceof Unknown) return `?${hole(value)}`;
  if (value instanceof Lazy) return fingerprint(expanded(value));
  const all = (items: readonly Val[]) => items.map((item) => `${fingerprint(item)};`).join("");
  if (!(value instanceof Dict)) return value.kind === "tuple" ? `<${all(value.items)}>` : `[${all(value.items)}]`;
  if (value.kind === "object") return `<${all(value.entries.map(([, item]) => item))}>`;
  return `{${value.entries.map(([key, item]) => `${fingerprint(key)}:${fingerprint(item)};`).join("")}}`;
}

/** Keeps the first of each. Different symbols stay, and so does every value that is unknown for another reason. */
export function withoutRepeats(items: readonly Val[]): Val[] {
  const seen = new Set<string | Lazy>();
  return items.filter((item) => {
    const identity = item instanceof Lazy ? item : fingerprint(item);
    return !isSymbolic(item) || (!seen.has(identity) && Boolean(seen.add(identity)));
  });
}

function compareMembers(a: { item: Val; key: string }, b: { item: Val; key: string }): number {
  if (a.item === null || b.item === null) return Number(a.item === null) - Number(b.item === null);
  return isNum(a.item) && isNum(b.item) ? compareNumbers(a.item, b.item) : compareBytes(a.key, b.key);
}

/** The items must be of one type. A set with a sensitive member is sensitive as a whole. */
export function makeSet(given: readonly Val[], element: Type): Val {
  const items = withoutRepeats(given.map(unmarked));
  const isOrdered = (item: Val) => !firstUnknown(item) && !(item instanceof Lazy);
  const ordered = items
    .filter(isOrdered)
    .map((item) => ({ item, key: typeof item === "string" ? item : fingerprint(item) }))
    .sort(compareMembers)
    .map(({ item }) => item);
  const rest = items.filter((item) => !isOrdered(item));
  const set = new Seq("set", [...ordered, ...rest], element, rest.length > 0 && items.length > 1);
  return markIf(given.some(holdsSecret), set);
}
