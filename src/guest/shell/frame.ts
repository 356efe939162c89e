import type { At } from "../../yaml/node.js";
import type { Context } from "../timeline.js";
import type { Scope } from "./scope.js";

/** The circumstances in which a command runs. */
export interface Frame {
  readonly scope: Scope;
  readonly context: Context;
  /** Where a line of the current script, counted from 0, is written. */
  readonly locate: (line: number) => At;
  readonly input?: string | undefined;
  /** Inside a branch that may not be taken. */
  readonly branched?: boolean;
  /** Inside a branch chosen by what a disk holds. */
  readonly guarded?: boolean;
  /** Inside a loop that tries something until it works. */
  readonly polling?: boolean;
}

export interface Outcome {
  readonly output: string;
  /** `action`: meant to succeed. `question`: its status is an answer. `probe`: a question about what a disk holds. */
  readonly kind: "action" | "question" | "probe";
}

export const DONE: Outcome = { output: "", kind: "action" };

/** What running one command needs from the interpreter of whole scripts. */
export interface Runner {
  runText(text: string, frame: Frame): Outcome;
}
