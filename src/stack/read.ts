// Typed reads with the conversions that providers apply. Unset gives undefined.
import { hasHole, holesIn } from "../model/holes.js";
import { isList, isMap, type Path, Unknown, type Value } from "../model/value.js";
import type { Resource } from "./stack.js";

/** The empty string counts as unset, as it does in providers; text with a hole is unknown. */
export function asText(value: Value): string | Unknown | undefined {
  if (value === null || value === "") return undefined;
  if (value instanceof Unknown) return value;
  if (typeof value === "object") return new Unknown("a list or map stands where a string belongs");
  const text = String(value);
  return hasHole(text) ? (holesIn(text)[0] ?? new Unknown("part of the text is unknown")) : text;
}

export function readText(resource: Resource, ...path: Path): string | Unknown | undefined {
  return asText(resource.get(...path));
}

export function knownText(value: Value): string | undefined {
  const text = asText(value);
  return typeof text === "string" ? text : undefined;
}

export function readFlag(resource: Resource, ...path: Path): boolean | Unknown | undefined {
  const text = readText(resource, ...path);
  return typeof text === "string" ? text === "true" || text === "1" : text;
}

export function readNumber(resource: Resource, ...path: Path): number | Unknown | undefined {
  const text = readText(resource, ...path);
  if (typeof text !== "string") return text;
  return Number.isNaN(Number(text)) ? new Unknown(`${resource.address} has text where a number belongs`) : Number(text);
}

/** A list of strings, in which single items may be unknown. */
export function readTexts(resource: Resource, ...path: Path): (string | Unknown)[] | Unknown {
  const value = resource.get(...path);
  if (value instanceof Unknown) return value;
  return isList(value) ? value.flatMap((item) => asText(item) ?? []) : [];
}

/** The path of each nested block of one type. */
export function readBlocks(resource: Resource, ...path: Path): Path[] | Unknown {
  const value = resource.get(...path);
  if (value instanceof Unknown) return value;
  return asBlocks(value).map((_, index) => [...path, index]);
}

/** The JSON syntax writes a single block as an object. */
export function asBlocks(value: Value): readonly Value[] {
  return isList(value) ? value : isMap(value) ? [value] : [];
}
