import type { Model } from "../model/model.js";
import type { Verdict } from "../model/rule.js";
import type { Severity } from "../model/settings.js";
import type { JudgeOptions } from "./options.js";

/** A rule's verdict, before secrets are masked. Suppressed ones are left out. */
export interface Judgement {
  readonly rule: string;
  readonly address: string;
  readonly verdict: Verdict;
  /** After configuration and lowering; absent for an undecided verdict. */
  readonly severity?: Severity;
}

export interface Judged {
  readonly input: string;
  readonly model: Model;
  readonly judgements: readonly Judgement[];
  readonly notices: readonly string[];
  /** Makes text from the model fit to print: masks secrets and credentials, and spells out holes. */
  printable(text: string): string;
}

export async function judge(_input: string, _options: JudgeOptions): Promise<Judged[]> {
  throw new Error("not implemented");
}
