import type { Node } from "../../yaml/node.js";
import { type Context, type Timeline, unsure } from "../timeline.js";
import { whyUnknown } from "../unknowns.js";

/** One of cloud-init's modules: it adds what the merged cloud-config asks of it to the boot. */
export type Module = (timeline: Timeline, config: Node) => void;

/** For a module of the final stage, which systemd starts late enough to see an environment set for it. */
export function inFinalStage(timeline: Timeline, stage: string, node: Node): Context {
  const environment = timeline.system.environmentOf("cloud-final.service");
  return unsure({ stage, line: node.line, part: node.part, environment }, node.unknown && whyUnknown(node.text));
}
