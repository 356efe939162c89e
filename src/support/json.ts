/** Anchored, because the start of a message may quote the text. */
const POSITION = /at position (\d+)(?: \(.*\))?$/;

/** The parser does not always give a position, so this bisects for the first line that no ending could repair. */
export function faultyLine(text: string): number {
  const lines = text.trimEnd().split("\n");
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
    return message === "Unexpected end of JSON input" || Number(POSITION.exec(message)?.[1]) >= prefix.length;
  }
}
