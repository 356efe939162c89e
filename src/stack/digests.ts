import { modulesIn } from "../plan/configuration.js";
import type { Plan } from "../plan/plan.js";
import { memoize } from "../support/collections.js";

// Ids, names and addresses are most of a plan's strings, and are never user data.
const mayBeDocument = (text: string) => text.length > 64 || /^[#{]|\n/.test(text);

/** For a digest function, the plan's known strings by their digest. */
export function digestIndex(plan: Plan | undefined): (digest: (text: string) => string) => Map<string, string> {
  const texts = new Set<string>();
  const collect = (value: unknown, wanted: (text: string) => boolean): void => {
    if (typeof value === "string" && wanted(value)) texts.add(value);
    else if (typeof value === "object" && value !== null)
      for (const item of Object.values(value)) collect(item, wanted);
  };
  for (const { resources, variables, call } of plan?.configuration ? modulesIn(plan.configuration) : [])
    collect([[...resources.values()], variables, call], () => true);
  collect(plan?.variables, () => true);
  for (const { after } of plan?.entries ?? []) collect(after, mayBeDocument);
  return memoize((digest) => new Map([...texts].map((text) => [digest(text), text])));
}
