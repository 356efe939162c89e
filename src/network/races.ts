// Prerequisites that the same apply creates, with nothing to order the machine after them.
import type { Instance, Model } from "../model/model.js";
import type { Prerequisite } from "../model/network.js";
import type { Verdict } from "../model/rule.js";
import { Unknown } from "../model/value.js";
import { unique } from "../support/collections.js";
import { listOf } from "../support/words.js";
import { GRAVITY, gravityOf, type Need } from "./outcome.js";
import { type Attempt, survey } from "./survey.js";
import { describeFetch } from "./verdicts.js";

export interface Race {
  readonly attempt: Attempt;
  readonly prerequisite: Prerequisite;
  /** Why it may be no race after all. */
  readonly doubt?: string;
}

export function racesOf(attempt: Attempt, { network }: Instance): Race[] {
  if (!matters(attempt)) return [];
  return attempt.outcome.needs.flatMap(({ anyOf, uncertain }: Need): Race[] => {
    const waits = ({ address, afterLaunch }: Prerequisite) => afterLaunch === undefined && network.waitsFor(address);
    const unmet = anyOf.map((alternative) => alternative.filter((prerequisite) => waits(prerequisite) !== true));
    if (unmet.some(({ length }) => length === 0)) return [];
    const orders = unmet.flat().map(waits);
    let doubt = orders.find((answer) => answer instanceof Unknown)?.reason;
    if (uncertain) doubt ??= "the traffic may get by without it";
    if (attempt.goal === "unseen") doubt ??= `the boot may fetch more than can be seen (${attempt.gap.reason})`;
    return (unmet[0] ?? []).map((prerequisite) => ({ attempt, prerequisite, doubt }));
  });
}

/** A fetch that fails anyway, or that the boot can do without, loses nothing by being early. */
function matters(attempt: Attempt): boolean {
  if (attempt.goal === "metadata" || gravityOf(attempt.outcome) === GRAVITY.blocked) return false;
  return attempt.goal !== "fetch" || (attempt.step.certainty !== "tolerated" && !attempt.step.doubt);
}

export function raceVerdicts(instance: Instance, model: Model): Verdict[] {
  const races = survey(instance, model).flatMap((attempt) => racesOf(attempt, instance));
  const sure = races.filter(({ doubt }) => doubt === undefined);
  const [first] = sure.length > 0 ? sure : races;
  if (!first) return [];
  const step = first.attempt.goal === "fetch" ? first.attempt.step : undefined;
  if (first.doubt !== undefined) {
    const { address } = first.prerequisite;
    return [
      {
        unchecked: `the machine may start before ${address}, but ${first.doubt}; ordering it after that would decide it`,
        step,
      },
    ];
  }
  const addresses = (chosen: readonly Race[]) => unique(chosen.map(({ prerequisite }) => prerequisite.address));
  const unordered = addresses(sure.filter(({ prerequisite }) => prerequisite.afterLaunch === undefined));
  const late = addresses(sure.filter(({ prerequisite }) => prerequisite.afterLaunch !== undefined));
  const clauses = [
    ...(unordered.length > 0 ? [`nothing makes the machine wait for ${listOf(unordered, 4)}`] : []),
    ...(late.length > 0 ? [`${listOf(late, 4)} can take effect only after the machine has started`] : []),
  ];
  const stakes = sure.map(({ attempt }) =>
    attempt.goal === "fetch" ? describeFetch(attempt.step) : "the machine needs it to get an address",
  );
  const fixes = unique(sure.flatMap(({ prerequisite }) => prerequisite.afterLaunch ?? []));
  return [
    {
      message: `The boot races the apply that builds its network: ${clauses.join(", and ")}.`,
      evidence: unique(stakes).slice(0, 5),
      fix: [...(unordered.length > 0 ? [instance.network.orderAfter(unordered)] : []), ...fixes].join("\n"),
      step,
    },
  ];
}
