import { hasHole } from "../model/holes.js";
import { isList, isMap, type Marked, type Path, Sensitive, Unknown, type Value } from "../model/value.js";
import { own } from "../support/collections.js";

export function valueAt(value: Value, path: Path, from = 0): Value {
  let current = value;
  for (let at = from; at < path.length && !(current instanceof Unknown); at++) {
    const step = path[at] as string | number;
    // The JSON syntax writes a single block as an object.
    if (step === 0 && isMap(current)) continue;
    if (isList(current)) current = current[Number(step)] ?? null;
    else current = isMap(current) ? (own(current, String(step)) ?? null) : null;
  }
  return current;
}

function some(value: Marked, test: (part: Marked) => boolean): boolean {
  if (test(value)) return true;
  if (isList(value)) return value.some((item) => some(item, test));
  if (isMap(value)) for (const key in value) if (some(value[key] ?? null, test)) return true;
  return false;
}

const isSensitive = (part: Marked) => part instanceof Sensitive;
const isUnknown = (part: Marked) => part instanceof Unknown || (typeof part === "string" && hasHole(part));

export const holdsSensitive = (value: Marked): boolean => some(value, isSensitive);
export const holdsUnknown = (value: Value): boolean => some(value, isUnknown);

export function unmark(value: Marked): Value {
  if (value instanceof Sensitive) return unmark(value.value);
  if (!holdsSensitive(value)) return value as Value;
  if (isList(value)) return value.map(unmark);
  return Object.fromEntries(Object.entries(value as object).map(([key, item]) => [key, unmark(item)]));
}

export function isBlockList(value: Value | undefined): boolean {
  return isList(value) && value.length > 0 && value.every((item) => isMap(item));
}
