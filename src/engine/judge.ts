// Runs the rules over one input's model, and applies severities and suppression.
import type { Model } from "../model/model.js";
import type { Rule, Verdict } from "../model/rule.js";
import type { Severity } from "../model/settings.js";
import type { Place } from "../model/site.js";
import { remember } from "../support/collections.js";
import { messageOf } from "../support/errors.js";
import { listOf } from "../support/words.js";
import { buildModel } from "./build-model.js";
import { type Loaded, load, read } from "./load.js";
import { placesOf } from "./locate.js";
import type { JudgeOptions } from "./options.js";
import { printable, printableSource } from "./printable.js";
import { type Selection, SOURCE_CHECKS, selectRules } from "./select-rules.js";
import { type Suppression, suppression } from "./suppress.js";

/** A rule's verdict, before secrets are masked. Suppressed ones are left out. */
export interface Judgement {
  readonly rule: string;
  readonly address: string;
  readonly verdict: Verdict;
  /** After configuration and lowering; absent for an undecided verdict. */
  readonly severity?: Severity;
  readonly place?: Place;
}

export interface Judged {
  readonly input: string;
  readonly model: Model;
  readonly judgements: readonly Judgement[];
  readonly suppressed: number;
  readonly failures: readonly { readonly rule: string; readonly address: string; readonly message: string }[];
  readonly partial: boolean;
  readonly notices: readonly string[];
  /** Makes text from the model fit to print: masks secrets and credentials, and spells out holes. */
  printable(text: string): string;
  sourceLine(place: Place): string | undefined;
}

export async function judge(given: string, options: JudgeOptions): Promise<Judged[]> {
  const inputs = await read(given, options);
  const judged: Judged[] = [];
  for (const input of inputs) {
    const loaded = await load(input, options);
    const label =
      inputs.length > 1 && inputs.every(sameFileAs(input)) ? `${loaded.label}#${judged.length + 1}` : loaded.label;
    judged.push(await judgeLoaded({ ...loaded, label }, options));
  }
  return judged;
}

const sameFileAs = (input: object) => (other: object) =>
  ("file" in input ? input.file : undefined) === ("file" in other ? other.file : undefined);

async function judgeLoaded(loaded: Loaded, options: JudgeOptions): Promise<Judged> {
  const model = await buildModel(loaded, options);
  const selection = await selectRules(model.settings, options, loaded.cwd);
  const ignores = suppression(loaded, model.settings.ignore);
  const docket = new Docket(loaded, selection, ignores, options.all ?? false);
  docket.noteUnevaluated(model);
  for (const rule of selection.rules) docket.run(rule, model);

  const texts = new Map<string, string>();
  const lines = new Map<string, string | undefined>();
  const skipped = options.plugins === false && model.settings.plugins.length > 0;
  return {
    input: loaded.label,
    model,
    judgements: docket.judgements,
    suppressed: docket.suppressed,
    failures: docket.failures,
    partial: loaded.plan?.partial !== undefined,
    notices: [
      ...loaded.notices,
      ...staleNotices(loaded),
      ...ignores.notices,
      ...(skipped ? ["the plugins in tfcheck.yaml were not loaded, so their rules did not run"] : []),
    ],
    printable: (text) => remember(texts, text, () => printable(loaded.secrets, text)),
    sourceLine: ({ file, line }) =>
      remember(lines, `${file}:${line}`, () => {
        const text = loaded.source?.line(file, line);
        return text && printableSource(loaded.secrets, text);
      }),
  };
}

function staleNotices({ stack }: Loaded): string[] {
  const stale = stack.resources.flatMap(({ address, stale }) => [...(stale ?? [])].map((name) => `${address}.${name}`));
  if (stale.length === 0) return [];
  return [
    `the HCL disagrees with the plan on ${listOf(stale, 3)}; it has probably changed since, so the plan was believed`,
  ];
}

interface Subject {
  readonly address: string;
  readonly name?: string;
}

class Docket {
  readonly judgements: Judgement[] = [];
  readonly failures: { rule: string; address: string; message: string }[] = [];
  suppressed = 0;

  constructor(
    private readonly loaded: Loaded,
    private readonly selection: Selection,
    private readonly ignores: Suppression,
    private readonly all: boolean,
  ) {}

  run(rule: Rule, model: Model): void {
    for (const instance of model.instances) {
      try {
        const applies = instance.boots || (rule.aboutChange === true && instance.change !== "none");
        for (const verdict of rule.check(instance, model) ?? []) this.#record(rule, instance, verdict, applies);
      } catch (error) {
        this.#fail(rule, instance.address, error);
      }
    }
    try {
      for (const verdict of rule.checkResources?.(model) ?? [])
        this.#record(rule, { address: verdict.address }, verdict, verdict.changes);
    } catch (error) {
      this.#fail(rule, this.loaded.label, error);
    }
  }

  /** What the evaluator could not see, and no rule can therefore mention. */
  noteUnevaluated({ instances }: Model): void {
    const { source, stack } = this.loaded;
    if (this.selection.isOn(SOURCE_CHECKS.module))
      for (const { address, reason } of source?.missingModules ?? [])
        this.#undecided(SOURCE_CHECKS.module, { address }, reason);
    if (!this.selection.isOn(SOURCE_CHECKS.count) || stack.hasPlan) return;
    for (const instance of instances) {
      const why = stack.resource(instance.address)?.uncertain;
      if (why) this.#undecided(SOURCE_CHECKS.count, instance, `one instance stands for an unknown number: ${why}`);
    }
  }

  #undecided(rule: string, subject: Subject, unchecked: string, verdict: Verdict = { unchecked }): void {
    if (!this.ignores.covers(rule, subject, [])) this.judgements.push({ rule, address: subject.address, verdict });
  }

  #record(rule: Rule, subject: Subject, verdict: Verdict, applies: boolean): void {
    if ("unchecked" in verdict) {
      this.#undecided(rule.id, subject, String(verdict.unchecked), verdict);
      return;
    }
    if (typeof verdict.message !== "string") throw new Error("a verdict has neither `message` nor `unchecked`");
    const { address } = subject;
    const places = placesOf(this.loaded.stack, verdict.site ?? { address });
    const place = places.at(-1) ?? placesOf(this.loaded.stack, { address })[0];
    const stated = this.selection.severityOf(rule.id) ?? verdict.severity ?? rule.severity;
    const severity = applies || this.all ? stated : "note";
    if (this.ignores.covers(rule.id, subject, places)) this.suppressed++;
    else this.judgements.push({ rule: rule.id, address, verdict, severity, place });
  }

  /** One failure a rule is enough to report, and the other machines are still judged. */
  #fail(rule: Rule, address: string, error: unknown): void {
    if (this.failures.at(-1)?.rule !== rule.id)
      this.failures.push({ rule: rule.id, address, message: messageOf(error) });
  }
}
