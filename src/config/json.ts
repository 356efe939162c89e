import { InputError } from "../support/errors.js";
import { displayPath, readText } from "../support/files.js";

export function readJson(file: string): unknown {
  const text = readText(file);
  if (text.trim() === "") throw new InputError(`${displayPath(file)} is empty`);
  try {
    return JSON.parse(text);
  } catch {
    throw new InputError(`${displayPath(file)}:${faultyLine(text.trimEnd())}: this is not valid JSON`);
  }
}

/** The parser does not always give a position, so this bisects for the first line that no ending could repair. */
function faultyLine(text: string): number {
  const lines = text.split("\n");
  let [low, high] = [1, lines.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (couldContinue(`${lines.slice(0, middle).join("\n")}\n`)) low = middle + 1;
    else high = middle;
  }
  return low;
}

function couldContinue(prefix: string): boolean {
  try {
    JSON.parse(prefix);
    return true;
  } catch (error) {
    const { message } = error as SyntaxError;
    return message.startsWith("Unexpected end") || Number(/ at position (\d+)/.exec(message)?.[1]) >= prefix.length;
  }
}
