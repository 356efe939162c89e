import type { Resource } from "../../stack/stack.js";

/** What an AWS machine is launched from. */
export interface Launch {
  /** An instance or an autoscaling group. */
  readonly machine: Resource;
  /** Its launch template or launch configuration, which an instance's own arguments override. */
  readonly template?: Resource;
  /** Set when it has a template whose contents are not known to be what boots: why. */
  readonly unresolved?: string;
}
