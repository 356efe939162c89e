import { linesOf } from "./escape.js";

/** A fix's opening sentence, and the lines to paste. A fix may be all one or all the other. */
export function splitFix(fix: string): { advice: string; paste: readonly string[] } {
  const lines = linesOf(fix);
  const [first = "", ...rest] = lines;
  const opensCode = rest.length > 0 && !/[.:)]$/.test(first);
  return opensCode ? { advice: "", paste: lines } : { advice: first, paste: rest };
}
