import { hasHole } from "../model/holes.js";
import type { DuplicateKey } from "../yaml/compose.js";
import type { Node } from "../yaml/node.js";
import { describePlace } from "./place.js";
import type { Timeline } from "./timeline.js";

function every(answers: readonly (boolean | undefined)[]): boolean | undefined {
  return answers.includes(false) ? false : answers.includes(undefined) ? undefined : true;
}

/** Whether all that `part` says is still said by `whole`. Undefined when holes decide it. */
export function isKeptIn(part: Node, whole: Node): boolean | undefined {
  if (part.value === whole.value || !part.present) return true;
  if (whole.unknown || part.unknown) return undefined;
  if (part.isMap) return every(part.entries.map(([key, value]) => isKeptIn(value, whole.get(key))));
  if (!part.isList) return hasHole(`${part.text}${whole.text}`) ? undefined : false;
  const kept = new Set(whole.items.map(spell));
  const lost = part.items.filter((item) => !kept.has(spell(item)));
  if (lost.length === 0) return true;
  return lost.every((item) => item.unknown) || whole.items.some((item) => item.unknown) ? undefined : false;
}

function spell(node: Node): string {
  if (node.isMap) return `{${node.entries.map(([key, value]) => `${key}:${spell(value)}`).sort()}}`;
  return node.isList ? `[${node.items.map(spell)}]` : JSON.stringify(node.value);
}

export function reportDuplicate(timeline: Timeline, { key, discarded, kept }: DuplicateKey): void {
  const keeps = isKeptIn(discarded, kept);
  if (keeps === true) return;
  // YAML makes a key of any line that holds ": ", and such a line is not to be quoted.
  const isName = /^[\w./-]+$/.test(key);
  const message = `The key ${isName ? `${key} ` : ""}at line ${discarded.line} is repeated at ${describePlace(kept)}, and only the later one counts`;
  timeline.defects.push(
    keeps === false
      ? {
          kind: "dropped",
          subject: isName ? key : describePlace(kept),
          message: `${message}.`,
          fix: "Join the two into one key.",
        }
      : { kind: "dropped", unchecked: `${message}; whether their values differ is not known yet` },
  );
}
