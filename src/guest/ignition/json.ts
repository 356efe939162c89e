import { hasHole } from "../../model/holes.js";
import { Unknown } from "../../model/value.js";
import { parseYaml, type YamlDocument } from "../../yaml/compose.js";
import { Node } from "../../yaml/node.js";
import { isInert } from "../unknowns.js";
import { YamlProblem } from "../yaml.js";

const STRING_OR_HOLE = /"[^"\\]*(?:\\.[^"\\]*)*"?|(\uFDD0[^\uFDD1"]*\uFDD1)/g;

/** Whether JSON.parse fails only because the text stops. */
function couldContinue(prefix: string): boolean {
  try {
    JSON.parse(prefix);
    return true;
  } catch (error) {
    const { message } = error as SyntaxError;
    return (
      message === "Unexpected end of JSON input" ||
      Number(/at position (\d+)( \(.*\))?$/.exec(message)?.[1]) >= prefix.length
    );
  }
}

/** JSON.parse does not always say where it failed, so the line is found by bisection. */
function failingLine(text: string): number {
  const lines = text.trimEnd().split("\n");
  let [low, high] = [1, lines.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (couldContinue(`${lines.slice(0, middle).join("\n")}\n`)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The document, the line on which it stops being JSON, or why that cannot be told. */
export function readJson(source: string): YamlDocument | { readonly failsAt: number } | Unknown {
  const text = hasHole(source)
    ? source.replace(STRING_OR_HOLE, (match, bare) => (bare ? `"${match}"` : match))
    : source;
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch {
    const failsAt = failingLine(text);
    if (isInert(text.split("\n", failsAt).join(""))) return { failsAt };
    return new Unknown(`whether line ${failsAt} is valid JSON depends on values that are not known yet`);
  }
  // Written by hand, it may repeat a key, and its lines are worth knowing. The YAML reader tells both.
  const placed = text.trim().includes("\n") ? parseYaml(text.replaceAll("\t", " "), { libyaml: true }) : undefined;
  return placed && !(placed instanceof YamlProblem) ? placed : { root: Node.from(data), duplicates: [] };
}
