// What the text and Markdown forms of an explanation share.
import { resourceOf } from "../report/digest.js";
import { groupBy } from "../support/collections.js";
import { count } from "../support/words.js";
import type { Explanation } from "./explanation.js";

const FATES = {
  create: "is created",
  replace: "is replaced",
  rebuild: "is rebuilt in place",
  update: "is updated in place",
  none: "is left as it is",
};

export const NO_INSTANCES = "There are no instances to explain.";

export interface Section extends Explanation {
  /** Other instances of the same resource, whose steps end the same way. */
  readonly alike: readonly string[];
}

export function sectionsOf(instances: readonly Explanation[]): Section[] {
  return [...groupBy(instances, outline).values()].flatMap(([first, ...rest]) =>
    first ? [{ ...first, alike: rest.map(({ address }) => address) }] : [],
  );
}

function outline({ address, input, change, steps, remarks }: Explanation): string {
  const outcomes = steps.map(({ summary, status }) => [summary, status]);
  const verdicts = [...steps.flatMap((step) => step.remarks), ...remarks].map(({ rule, verdict }) => [rule, verdict]);
  return JSON.stringify([input, resourceOf(address), change, outcomes, verdicts]);
}

export function fateOf({ cloud, change, boots }: Explanation): string {
  return `This ${cloud} machine ${FATES[change]}${boots ? "" : " and does not boot; the steps show how a fresh boot would go"}.`;
}

export function outcomeOf({ steps, remarks }: Explanation): string {
  const tally = (status: string) => {
    const amount = steps.filter((step) => step.status === status).length;
    return amount > 0 ? [`${amount} ${status}`] : [];
  };
  const errors = remarks.filter(({ verdict }) => verdict === "error").length;
  const besides = errors > 0 ? `; ${count(errors, "error")} besides` : "";
  return `${count(steps.length, "step")}: ${["fine", "failing", "unknown"].flatMap(tally).join(", ")}${besides}.`;
}
