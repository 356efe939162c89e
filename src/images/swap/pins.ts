import type { AccountStep, Boot } from "../../model/boot.js";
import { hasHole } from "../../model/holes.js";
import type { Pin, Settings } from "../../model/settings.js";
import { memoize } from "../../support/collections.js";

/** Ids that something other than the image gives to an account. */
export interface AnyPin extends Pin {
  /** Set when it comes from user data. */
  readonly step?: AccountStep;
}

/** The accounts that user data creates, with ids or without. */
export const bootAccounts = memoize((boot: Boot): readonly AccountStep[] =>
  boot.steps.filter((step) => step.kind === "account").filter(({ name }) => !hasHole(name)),
);

const bootPins = memoize((boot: Boot): readonly AnyPin[] =>
  bootAccounts(boot)
    .filter(({ uid, gid }) => uid !== undefined || gid !== undefined)
    .map((step) => ({ kind: step.type, name: step.name, uid: step.uid, gid: step.gid, origin: step.stage, step })),
);

/** In the order in which they apply. Machines whose user data pins nothing share one list. */
export function pinsOf(boot: Boot, settings: Settings): readonly AnyPin[] {
  const early = bootPins(boot);
  return early.length > 0 ? [...early, ...settings.pins] : settings.pins;
}

export function showOrigin({ step, origin }: AnyPin): string {
  return step ? `user data (${origin})` : origin;
}
