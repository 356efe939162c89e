import { InputError } from "../support/errors.js";
import { requireMemory } from "../support/memory.js";

export const MAX_PLAN_BYTES = 256 * 1024 * 1024;
export const MAX_PLAN_DEPTH = 512;
/** Bounds the memory of parsing: real plans have about one object or list in 60 bytes. */
export const MAX_PLAN_CONTAINERS = 10_000_000;

export function tooLarge(name: string, how = "is"): InputError {
  return new InputError(
    `${name} ${how} more than ${MAX_PLAN_BYTES >> 20} MiB, the limit for a plan; plan a part of it with -target`,
  );
}

export function tooDeep(name: string): InputError {
  return new InputError(`${name} nests more than ${MAX_PLAN_DEPTH} levels deep, the limit for a plan`);
}

/** The text and its parsed strings, and for each object or list its share of the model, as measured on large plans. */
export function requireRoomFor(name: string, characters: number, containers: number): void {
  requireMemory(2 * characters + 128 * containers, name);
}
