import type { Node } from "./node.js";
import type { Timeline } from "./timeline.js";
import { whyUnknown } from "./unknowns.js";

/** The entries of a list. Those that are unknown become a gap. */
export function knownItems(timeline: Timeline, config: Node, key: string): readonly Node[] {
  const items = config.get(key).oneOrMany;
  const unknown = items.find((item) => item.unknown);
  if (unknown) timeline.gap(`some of ${key} is not known: ${whyUnknown(unknown.text)}`);
  return unknown ? items.filter((item) => !item.unknown) : items;
}
