import type { Site } from "./site.js";

/** How a machine is connected. */
export type Connectivity = Record<string, never>;

export interface Hop {
  /** A few words that name it: "subnet cluster". */
  readonly label: string;
  readonly status: "passed" | "blocked" | "doubtful" | "unknown";
  readonly detail: string;
  readonly site?: Site;
}
