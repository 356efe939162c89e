import { memoize } from "../../support/collections.js";
import { isStatefulService } from "../stateful.js";
import { showName } from "../text.js";
import { isOrdinaryUser } from "./accounts.js";
import type { Layout } from "./holdings.js";
import { type Stake, stakesIn } from "./ownership.js";
import type { Comparison } from "./swap.js";

/** An account whose ids change, or may, on one volume. */
export interface Shift {
  readonly name: string;
  readonly text: string;
  /** `suspect`: nothing shows that it has data there. `unrelated`: a system account that nothing ties to it. */
  readonly standing: "proven" | "probable" | "suspect" | "unrelated" | "unknown";
}

function shiftOf(comparison: Comparison, { name, outcome, ownership }: Stake): Shift[] {
  if (!("text" in outcome)) return [];
  const text = `${showName(name)} ${outcome.text}`;
  if (outcome.kind === "unknown") return ownership ? [{ name, text, standing: "unknown" }] : [];
  if (!ownership?.certain) {
    const suspect = ownership || isStatefulService(name) || isOrdinaryUser(comparison, name);
    return [{ name, text, standing: suspect ? "suspect" : "unrelated" }];
  }
  const standing = outcome.kind === "shifts" ? "proven" : "probable";
  return [{ name, text: `${text}; an owner because ${ownership.because}`, standing }];
}

export const shiftsIn = memoize((comparison: Comparison) =>
  memoize((layout: Layout) => {
    const shifts = stakesIn(comparison)(layout).flatMap((stake) => shiftOf(comparison, stake));
    const that = (...standings: Shift["standing"][]) => shifts.filter(({ standing }) => standings.includes(standing));
    return {
      owners: that("proven", "probable"),
      suspects: that("suspect"),
      unrelated: that("unrelated"),
      unknown: that("unknown"),
    };
  }),
);
