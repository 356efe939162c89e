import type { Node } from "../node.js";
import { type Context, during, perhaps, type Timeline } from "../timeline.js";
import { whyUnknown } from "../unknowns.js";

/** One of cloud-init's modules: it adds what the merged cloud-config asks of it to the boot. */
export type Module = (timeline: Timeline, config: Node) => void;

/** The entries of a list. Those that are unknown become a gap. */
export function knownItems(timeline: Timeline, config: Node, key: string): readonly Node[] {
  const items = config.get(key).oneOrMany;
  const unknown = items.find((item) => item.unknown);
  if (unknown) timeline.gap(`some of ${key} is not known: ${whyUnknown(unknown.text)}`);
  return unknown ? items.filter((item) => !item.unknown) : items;
}

/** For a module of the final stage, which systemd starts late enough to see an environment set for it. */
export function inFinalStage(timeline: Timeline, stage: string, node: Node): Context {
  const environment = timeline.system.environmentOf("cloud-final.service");
  return perhaps({ ...during(stage, node), environment }, node.unknown);
}
