// Everything that a boot asks of the network, walked once for all the rules.

import type { Boot, FetchStep, Gap } from "../model/boot.js";
import type { Instance, Model } from "../model/model.js";
import type { Placement } from "../model/network.js";
import { Unknown } from "../model/value.js";
import { memoize, remember } from "../support/collections.js";
import { configured, obtainAddress } from "./address.js";
import { asksMetadata, walkFetch } from "./fetch.js";
import { replaceGateway } from "./gateway.js";
import { isPeer, type Setting } from "./hosts.js";
import { identityOf, shared } from "./likeness.js";
import { metadataNeed, readOwnMetadata } from "./metadata.js";
import { fails, GRAVITY, gravityOf, type Outcome, type Problem, unproven } from "./outcome.js";

/** One thing that the boot asks for, and how it fares in one placement. */
export type Attempt = { readonly outcome: Outcome } & (
  | { readonly goal: "address" | "gateway" }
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
    instance.network.placements.flatMap((placement) => sharedAttempts(instance, placement, model)),
  );
}

/** For each boot, the attempts of like machines; undefined when it reaches a peer, which may be the machine itself. */
const walkedIn = memoize((model: Model) =>
  memoize(({ steps }: Boot) => {
    const hosts = steps.flatMap((step) => (step.kind === "fetch" ? [step.target.host, step.proxy?.host] : []));
    return hosts.some((host) => host !== undefined && isPeer(host, model)) ? undefined : new Map<string, Attempt[]>();
  }),
);

function sharedAttempts(instance: Instance, attached: Placement, model: Model): Attempt[] {
  const alike = shared(attached, model);
  const walked = walkedIn(model)(instance.boot);
  const key = walked && likenessOf(instance, alike, model);
  const attempts = (key && walked.get(key)) || attemptsIn(instance, attached, alike, model);
  if (key && !walked.has(key) && !attempts.some((attempt) => pointsAt(attempt, instance))) walked.set(key, attempts);
  return attempts;
}

/** All that a walk reads of a machine besides its boot and its placement. */
function likenessOf(instance: Instance, alike: Placement, model: Model): string {
  const { metadata, configDrive } = instance.network;
  const need = metadataNeed(instance);
  const drive = configDrive instanceof Unknown ? configDrive.reason : configDrive;
  const objects = `${identityOf(alike, model)} ${identityOf(metadata, model)}`;
  return `${objects} ${drive} ${need?.what} ${need?.doubt} ${instance.manifests.after?.os?.id}`;
}

/** A problem placed in a machine's own user data or metadata is that machine's alone. */
function pointsAt({ outcome }: Attempt, { address, userData }: Instance): boolean {
  const sites = [...outcome.problems, ...outcome.hops].map(({ site }) => site?.address);
  return sites.includes(address) || sites.includes(userData.site.address);
}

function attemptsIn(instance: Instance, attached: Placement, alike: Placement, model: Model): Attempt[] {
  const address = obtainAddress(instance, alike);
  const ownPlacement = configured(instance, attached);
  const setting = {
    instance,
    model,
    ownPlacement,
    placement: ownPlacement === attached ? alike : shared(ownPlacement, model),
  };
  if (gravityOf(address) === GRAVITY.blocked) return [{ goal: "address", outcome: address }];

  const fetches = instance.boot.steps.flatMap((step): Attempt[] =>
    step.kind === "fetch" ? [{ goal: "fetch", step, outcome: asSureAs(step, walkFetch(step, setting)) }] : [],
  );
  const agent = fetches.find(
    (attempt) => attempt.goal === "fetch" && attempt.step.origin === "metadata" && asksMetadata(attempt.step),
  );
  const [gap] = instance.boot.gaps;
  const isCut = fetches.some(isCutOff);
  const attempts: Attempt[] = [
    { goal: "address", outcome: address },
    ...ownMetadata(setting, agent),
    // An agent with no address to ask from never learns what to fetch.
    ...(agent?.outcome.claim === "absent"
      ? fetches.map((other) => (other === agent || !isAgents(other) ? other : excused(other)))
      : fetches),
    ...(isCut ? [] : [{ goal: "gateway", outcome: replaceGateway(setting) } as const]),
    ...(gap ? [{ goal: "unseen", gap, outcome: walkFetch(ANY_FETCH, setting) } as const] : []),
  ];
  const noDhcp = address.problems.some(({ status, traffic }) => status === "doubtful" && !traffic);
  return noDhcp || isCut ? attempts.map((attempt) => excused(attempt, followsFromRoute)) : attempts;
}

/** What fails an agent that cannot use a config drive is reported once, for that agent. */
function ownMetadata(setting: Setting, agent: Attempt | undefined): Attempt[] {
  const need = metadataNeed(setting.instance);
  if (!need) return [];
  const attempt = { goal: "metadata", what: need.what, outcome: readOwnMetadata(setting, need.doubt) } as const;
  return [agent && fails(agent.outcome) ? excused(attempt) : attempt];
}

function asSureAs({ doubt }: FetchStep, outcome: Outcome): Outcome {
  return doubt ? unproven(outcome, doubt, "naming what it fetches, and from where, would decide it") : outcome;
}

const isAgents = (attempt: Attempt) => attempt.goal === "fetch" && attempt.step.origin === "metadata";

function isCutOff(attempt: Attempt): boolean {
  if (attempt.goal !== "fetch" || attempt.step.certainty === "tolerated") return false;
  return fails(attempt.outcome, "no-route") || fails(attempt.outcome, "configured-too-late");
}

/** The missing router or DHCP server that is already reported is also what leaves metadata in doubt. */
const followsFromRoute = ({ kind, status, traffic }: Problem) =>
  kind === "no-metadata" && status === "doubtful" && !traffic;

/** Drops problems that follow from another finding. The hops stay, for a trace to show. */
function excused(attempt: Attempt, follows: (problem: Problem) => boolean = () => true): Attempt {
  const problems = attempt.outcome.problems.filter((problem) => !follows(problem));
  return { ...attempt, outcome: { ...attempt.outcome, problems } };
}
