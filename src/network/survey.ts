// Everything that a boot asks of the network, walked once for all the rules.
import type { FetchStep, Gap } from "../model/boot.js";
import type { Instance, Model } from "../model/model.js";
import { remember } from "../support/collections.js";
import { obtainAddress } from "./address.js";
import { walkFetch } from "./fetch.js";
import type { Setting } from "./hosts.js";
import { metadataNeed, readOwnMetadata } from "./metadata.js";
import { fails, GRAVITY, gravityOf, type Outcome } from "./outcome.js";

/** One thing that the boot asks for, and how it fares in one placement. */
export type Attempt = { readonly outcome: Outcome } & (
  | { readonly goal: "address" }
  | { readonly goal: "metadata"; readonly what: string }
  | { readonly goal: "fetch"; readonly step: FetchStep }
  | { readonly goal: "unseen"; readonly gap: Gap }
);

/** Stands for whatever an unreadable part of the boot may fetch. */
const ANY_FETCH: FetchStep = {
  kind: "fetch",
  stage: "",
  origin: "user-data",
  certainty: "conditional",
  what: "",
  program: "the guest",
  purpose: "download",
  target: { ports: [], protocol: "tcp" },
};

const surveys = new WeakMap<Instance, readonly Attempt[]>();

export function survey(instance: Instance, model: Model): readonly Attempt[] {
  return remember(surveys, instance, () =>
    instance.network.placements.flatMap((placement) => attemptsIn({ instance, placement, model })),
  );
}

function attemptsIn(setting: Setting): Attempt[] {
  const { instance } = setting;
  const address = obtainAddress(setting);
  if (gravityOf(address) === GRAVITY.blocked) return [{ goal: "address", outcome: address }];

  const attempts: Attempt[] = [{ goal: "address", outcome: address }];
  const need = metadataNeed(instance);
  if (need) attempts.push({ goal: "metadata", what: need.what, outcome: readOwnMetadata(setting, need.doubt) });
  for (const step of instance.boot.steps)
    if (step.kind === "fetch") attempts.push({ goal: "fetch", step, outcome: walkFetch(step, setting) });
  const [gap] = instance.boot.gaps;
  if (gap) attempts.push({ goal: "unseen", gap, outcome: walkFetch(ANY_FETCH, setting) });

  const noDhcp = address.problems.some(({ status, traffic }) => status === "doubtful" && !traffic);
  return noDhcp || attempts.some(isCutOff) ? attempts.map(withoutMetadataDoubts) : attempts;
}

function isCutOff(attempt: Attempt): boolean {
  if (attempt.goal !== "fetch" || attempt.step.certainty === "tolerated") return false;
  return fails(attempt.outcome, "no-route") || fails(attempt.outcome, "configured-too-late");
}

/** The missing router or DHCP server that is already reported is also what leaves metadata in doubt. */
function withoutMetadataDoubts(attempt: Attempt): Attempt {
  const problems = attempt.outcome.problems.filter(
    ({ kind, status, traffic }) => kind !== "no-metadata" || status !== "doubtful" || traffic,
  );
  return { ...attempt, outcome: { ...attempt.outcome, problems } };
}
