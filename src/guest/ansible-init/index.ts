import type { Gap, Step } from "../../model/boot.js";
import type { Machine } from "../../model/machine.js";
import type { Settings } from "../../model/settings.js";

export interface AgentRun {
  /** The metadata fetch, the collections and the `pre` playbooks. */
  readonly early: readonly Step[];
  /** Whether the agent, if the image has it, gets as far as the image's baked playbooks. */
  readonly runsBaked: boolean;
  /** The `post` playbooks. */
  readonly late: readonly Step[];
  readonly gaps: readonly Gap[];
}

export function ansibleInitRun(_machine: Machine, _settings: Settings): AgentRun {
  return { early: [], runsBaked: true, late: [], gaps: [] };
}
