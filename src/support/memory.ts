import { getHeapStatistics } from "node:v8";
import { InputError } from "./errors.js";

const MIB = 1024 * 1024;

/** Refuses work that would exhaust the heap, which aborts the process after a long struggle and cannot be caught. */
export function requireMemory(estimatedBytes: number, what: string): void {
  const available = getHeapStatistics().heap_size_limit;
  if (estimatedBytes <= available) return;
  const needed = Math.ceil(estimatedBytes / MIB);
  throw new InputError(
    `${what} needs about ${needed} MiB of memory, more than Node may use here; ` +
      `allow more with NODE_OPTIONS=--max-old-space-size=${needed * 2}`,
  );
}
