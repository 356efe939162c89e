// Plans say what is unknown or sensitive in a second tree that mirrors the values.
import { type Path, Unknown, type Value } from "../model/value.js";
import { isRecord, own } from "../support/collections.js";
import type { Entry } from "./entries.js";

export function maskAt(mask: unknown, step: string | number): unknown {
  if (mask === true) return true;
  if (Array.isArray(mask)) return mask[Number(step)];
  return isRecord(mask) ? own(mask, String(step)) : undefined;
}

export function masksAnything(mask: unknown): boolean {
  if (typeof mask !== "object" || mask === null) return mask === true;
  for (const key in mask) if (masksAnything((mask as Record<string, unknown>)[key])) return true;
  return false;
}

/** Replaces each masked part of a value. Unmasked parts are shared, not copied. */
export function replaceMasked(
  value: unknown,
  mask: unknown,
  replace: (value: unknown, path: Path) => unknown,
  path: Path = [],
): unknown {
  if (mask === true) return replace(value, path);
  if (!masksAnything(mask)) return value ?? null;
  const inner = (container: unknown, step: string | number) =>
    replaceMasked(maskAt(container, step), maskAt(mask, step), replace, [...path, step]);
  if (Array.isArray(mask)) {
    const items = Array.isArray(value) ? value : [];
    return Array.from({ length: Math.max(items.length, mask.length) }, (_, at) => inner(items, at));
  }
  const members = isRecord(value) ? value : {};
  return Object.fromEntries(Object.keys({ ...members, ...(mask as object) }).map((key) => [key, inner(members, key)]));
}

export const AFTER_APPLY = new Unknown("it is known only after apply");

export function plannedValue(entry: Entry, name: string): Value {
  return replaceMasked(own(entry.after, name), maskAt(entry.unknownMask, name), () => AFTER_APPLY) as Value;
}

export function plannedNames({ after, unknownMask }: Entry): string[] {
  return Object.keys({ ...after, ...(isRecord(unknownMask) ? unknownMask : {}) });
}
