// Fills the unknown parts of a planned value from what the configuration says.
import { hasHole } from "../model/holes.js";
import { isList, isMap, type Path, Unknown, type Value } from "../model/value.js";
import { mapValues, own } from "../support/collections.js";
import { asBlocks } from "./read.js";
import { holdsUnknown } from "./values.js";

/** Gives the value of a part that is unknown in the plan and not set in the configuration. */
export type Omitted = (path: Path) => Value;

export function join(planned: Value, written: Value, omitted: Omitted, path: Path): Value {
  if (planned instanceof Unknown) return written ?? omitted(path);
  if (typeof planned !== "object" || !holdsUnknown(planned)) return planned;
  // An unknown whole says nothing of its parts, and its reference is not theirs.
  const hidden = written instanceof Unknown ? new Unknown(written.reason) : null;
  if (isList(planned)) {
    // A set merges elements that differ only in unknown values, so the plan may have fewer.
    if (isList(written) && written.length > planned.length && written.every(holdsUnknown)) return written;
    const partners = hidden || written === null ? [] : pair(planned, asBlocks(written));
    return planned.map((item, at) => join(item, partners[at] ?? hidden, omitted, [...path, at]));
  }
  if (!isMap(planned)) return planned;
  const partner = (key: string) => (isMap(written) ? (own(written, key) ?? null) : hidden);
  return mapValues(planned, (item, key) => join(item, partner(key), omitted, [...path, key]));
}

/** For each planned element, the written one that it came from. Sets are in the provider's order, not the file's. */
function pair(planned: readonly Value[], written: readonly Value[]): (Value | undefined)[] {
  if (planned.length === 1 && written.length === 1) return [...written];
  if (planned.length === written.length && planned.every((item, at) => fits(item, written[at] ?? null)))
    return [...written];
  const left = [...written];
  const take = (item: Value, test: typeof fits) => {
    const at = left.findIndex((candidate) => test(item, candidate));
    return at < 0 ? undefined : left.splice(at, 1)[0];
  };
  const exact = planned.map((item) => take(item, fits));
  return planned.map(
    (item, at) => exact[at] ?? take(item, agrees) ?? new Unknown("its block was not found in the HCL"),
  );
}

/** Agrees, and is unknown only where the plan is. */
function fits(planned: Value, written: Value): boolean {
  if (!agrees(planned, written)) return false;
  if (!isMap(planned) || !isMap(written)) return holdsUnknown(planned) || !holdsUnknown(written);
  return Object.entries(written).every(([key, item]) => !holdsUnknown(item) || holdsUnknown(own(planned, key) ?? null));
}

/** Whether the HCL's value can be what the plan was made from, allowing for defaults and providers' coercions. */
export function agrees(planned: Value, written: Value): boolean {
  if (planned === written || planned instanceof Unknown || written instanceof Unknown || written === null) return true;
  if (isList(written)) {
    if (!isList(planned)) return planned === null && written.length === 0;
    return covers(planned, written, agrees) && covers(written, planned, (item, other) => agrees(other, item));
  }
  if (isMap(written)) {
    // Blocks that may appear once are lists in some schemas and objects in others.
    const members = isList(planned) ? (planned[0] ?? null) : planned;
    if (!isMap(members)) return members === null && Object.values(written).every((item) => item === null);
    return Object.keys(written).every((key) => agrees(own(members, key) ?? null, written[key] ?? null));
  }
  return (typeof written === "string" && hasHole(written)) || sameScalar(planned, written);
}

function covers(items: readonly Value[], others: readonly Value[], test: typeof agrees): boolean {
  return items.every(
    (item, at) =>
      item === null ||
      (at < others.length && test(item, others[at] ?? null)) ||
      others.some((other) => test(item, other)),
  );
}

function sameScalar(planned: Value, written: string | number | boolean): boolean {
  if (planned === null) return !written;
  if (typeof planned === "number") return planned === Number(written);
  return String(planned) === String(written) || withLf(String(planned)) === withLf(String(written));
}

/** A checkout on Windows may have other line endings than the one that made the plan. */
export const withLf = (text: string): string => text.replaceAll("\r\n", "\n");
