import { breaksOwnership } from "../../src/images/diff.js";
import { isStatefulService } from "../../src/images/stateful.js";
import { isOrdinaryUser } from "../../src/images/swap/accounts.js";
import {
  declaredOwners,
  type Holding,
  hasUnknownMount,
  holdingsOf,
  ownersSnippet,
  showHolding,
} from "../../src/images/swap/holdings.js";
import { stakesIn } from "../../src/images/swap/ownership.js";
import { attachedVolumes, userDataGap } from "../../src/images/swap/placement.js";
import { type Comparison, comparisonOf, showSwap } from "../../src/images/swap/swap.js";
import { showName } from "../../src/images/text.js";
import type { Instance, Model } from "../../src/model/model.js";
import { defineRule, type Fault, type Undecided, type Verdict } from "../../src/model/rule.js";
import { Unknown } from "../../src/model/value.js";
import { unique } from "../../src/support/collections.js";
import { listOf } from "../../src/support/words.js";
import { DIFF_COMMAND, shiftFix } from "./shift-fix.js";

/** An account whose ids change, or may, on one volume. */
interface Shift {
  readonly name: string;
  readonly holding: Holding;
  readonly text: string;
  /** `suspect`: nothing shows that it has data there. `unrelated`: a system account that nothing ties to it. */
  readonly standing: "proven" | "probable" | "suspect" | "unrelated" | "unknown";
}

function shiftsOn(holding: Holding, comparison: Comparison): Shift[] {
  return stakesIn(holding.layout, comparison).flatMap(({ name, outcome, ownership }): Shift[] => {
    if (!("text" in outcome)) return [];
    const text = `${showName(name)} ${outcome.text}`;
    if (outcome.kind === "unknown") return ownership ? [{ name, holding, text, standing: "unknown" }] : [];
    if (!ownership?.certain) {
      const suspect = ownership || isStatefulService(name) || isOrdinaryUser(comparison, name);
      return [{ name, holding, text, standing: suspect ? "suspect" : "unrelated" }];
    }
    const standing = outcome.kind === "shifts" ? "proven" : "probable";
    return [{ name, holding, text: `${text}; an owner because ${ownership.because}`, standing }];
  });
}

const namesOf = (shifts: readonly Shift[]) => unique(shifts.map(({ name }) => name));
const showNames = (shifts: readonly Shift[]) => listOf(namesOf(shifts).map(showName));

function ownersFault(instance: Instance, { diff }: Comparison, holding: Holding, shifts: readonly Shift[]): Fault {
  const proven = shifts.filter(({ standing }) => standing === "proven");
  const [verb, named] = proven.length > 0 ? ["takes", proven] : ["may take", shifts];
  return {
    severity: proven.length > 0 ? "error" : "warning",
    message: `The image swap ${showSwap(instance)} ${verb} the data on volume ${showHolding(holding)} away from ${showNames(named)}.`,
    evidence: shifts.map(({ text }) => text),
    fix: shiftFix(instance, diff, namesOf(shifts), holding.mountPoint),
    site: instance.image.site,
    subject: holding.volume.label,
  };
}

function suspectsFault(instance: Instance, shifts: readonly Shift[]): Fault {
  const holdings = unique(shifts.map(({ holding }) => holding));
  const volumes = listOf(holdings.map(showHolding), Infinity, "or");
  return {
    severity: "warning",
    message: `The image swap ${showSwap(instance)} changes the ids of ${showNames(shifts)}, who may own data on volume ${volumes}.`,
    evidence: unique(shifts.map(({ text }) => text)),
    fix: [
      "Declare the volume's owners in tfcheck.yaml, keeping those who have data on it ([] for none):",
      ownersSnippet(holdings, namesOf(shifts)),
      `For pins that keep the old ids, or a script that migrates the volume: ${DIFF_COMMAND} --fix`,
    ].join("\n"),
    site: instance.image.site,
    subject: "undeclared owners",
  };
}

/** A system account is silent only if its home is known not to be on the volume. */
function* unplacedVolume(instance: Instance, holding: Holding, shifts: readonly Shift[]): Iterable<Undecided> {
  const unrelated = shifts.filter(({ standing }) => standing === "unrelated");
  const gap = holding.mountPoint === undefined ? userDataGap(instance) : undefined;
  if (unrelated.length === 0 || !(gap || hasUnknownMount(instance, holding))) return;
  yield {
    unchecked:
      `the ids of ${showNames(unrelated)} change, and where volume ${holding.volume.label} is mounted is not known` +
      `${gap ? ` (${gap})` : ""}; declare its owners in tfcheck.yaml`,
  };
}

function* compared(instance: Instance, comparison: Comparison, holdings: readonly Holding[]): Iterable<Verdict> {
  const all: Shift[] = [];
  for (const holding of holdings) {
    const shifts = shiftsOn(holding, comparison);
    const owners = shifts.filter(({ standing }) => standing === "proven" || standing === "probable");
    if (owners.length > 0) yield ownersFault(instance, comparison, holding, owners);
    yield* unplacedVolume(instance, holding, shifts);
    all.push(...shifts);
  }
  const reported = namesOf(all.filter(({ standing }) => standing === "proven" || standing === "probable"));
  const suspects = all.filter(({ name, standing }) => standing === "suspect" && !reported.includes(name));
  if (suspects.length > 0) yield suspectsFault(instance, suspects);
  for (const text of unique(all.filter(({ standing }) => standing === "unknown").map(({ text }) => text)))
    yield { unchecked: text };
}

function* withoutPlan(instance: Instance, { settings }: Model): Iterable<Undecided> {
  if (attachedVolumes(instance).some((volume) => declaredOwners(settings, volume)?.length !== 0))
    yield { unchecked: "image swaps need a plan: HCL alone does not show which image wrote the data on its volumes" };
}

function unknownVolumes({ volumes, volumeGaps }: Instance): string | undefined {
  return volumeGaps[0] ?? volumes.flatMap(({ fate }) => (fate instanceof Unknown ? [fate.reason] : []))[0];
}

export default defineRule({
  id: "image/uid-shift",
  summary: "An image swap changes the ids of an account that owns data on a kept volume",
  severity: "error",
  *check(instance, model) {
    if (!model.hasPlan) return yield* withoutPlan(instance, model);
    const { swapped } = instance.image;
    if (swapped === false) return;
    const holdings = holdingsOf(instance, model);
    const unknown = unknownVolumes(instance);
    if (holdings.length === 0 && !unknown) return;
    if (swapped instanceof Unknown) {
      yield {
        unchecked: `the image may change under a kept volume, but ${swapped.reason}; plan again once it is known`,
      };
      return;
    }
    const comparison = comparisonOf(instance, model.settings);
    if (unknown && (!comparison || comparison.diff.changes.some(breaksOwnership)))
      yield {
        unchecked: `the image changes ${showSwap(instance)}, and which volumes are kept is not known: ${unknown}`,
      };
    if (comparison) yield* compared(instance, comparison, holdings);
  },
});
