// Plans say what is unknown or sensitive in a second tree that mirrors the values.
import { Unknown, type Value } from "../model/value.js";
import { isRecord, mapValues, own, setOwn } from "../support/collections.js";
import type { Entry } from "./entries.js";

export function maskAt(mask: unknown, step: string | number): unknown {
  if (typeof mask !== "object" || mask === null) return mask === true || undefined;
  return Object.hasOwn(mask, step) ? (mask as Record<string | number, unknown>)[step] : undefined;
}

export function masksAnything(mask: unknown): boolean {
  if (typeof mask !== "object" || mask === null) return mask === true;
  for (const key in mask) if (masksAnything((mask as Record<string, unknown>)[key])) return true;
  return false;
}

/** Replaces each masked part of a value. Unmasked parts are shared, not copied. */
export function replaceMasked(value: unknown, mask: unknown, replace: (value: unknown) => unknown): unknown {
  if (mask === true) return replace(value);
  if (!masksAnything(mask)) return value ?? null;
  if (Array.isArray(mask)) {
    const items = Array.isArray(value) ? [...value] : [];
    for (let at = 0; at < mask.length; at++) items[at] = replaceMasked(items[at], mask[at], replace);
    return items;
  }
  const given = isRecord(value) ? value : {};
  const members = mapValues(given, (member) => member);
  for (const key in mask as object) setOwn(members, key, replaceMasked(own(given, key), maskAt(mask, key), replace));
  return members;
}

export const AFTER_APPLY = new Unknown("it is known only after apply");

const afterApply = () => AFTER_APPLY;

export function plannedValue(entry: Entry, name: string): Value {
  return replaceMasked(own(entry.after, name), maskAt(entry.unknownMask, name), afterApply) as Value;
}

export function plannedNames({ after, unknownMask }: Entry): string[] {
  return Object.keys({ ...after, ...(isRecord(unknownMask) ? unknownMask : {}) });
}
