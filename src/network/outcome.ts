// The result of walking part of a path, and the ways in which results combine.
import type { Choice, Hop, Obstacle, Part, Prerequisite } from "../model/network.js";
import { remember, unique } from "../support/collections.js";

/** The rule that reports a problem, less its family. */
export type Kind =
  "no-address" | "no-route" | "no-dns" | "egress-blocked" | "no-metadata" | "two-gateways" | "configured-too-late";

export interface Problem extends Obstacle {
  readonly kind: Kind;
  /** For a filter, the words that complete `reason`: "TCP 443 to example.org". */
  readonly traffic?: string;
  /** Set when it is tfcheck.yaml that says so. */
  readonly declared?: boolean;
  /** Set when the machine lacks only a public address. */
  readonly wantsPublicAddress?: boolean;
  /** The host, when it might be no problem were that name not taken to be on the internet. */
  readonly presumed?: string;
  /** The hops that lead to it, where they are not all those of the outcome. */
  readonly path?: readonly Hop[];
}

/** Met by all the prerequisites of any one of its alternatives. */
export interface Need {
  readonly anyOf: readonly (readonly Prerequisite[])[];
  /** Set when the traffic may get by without. */
  readonly uncertain?: boolean;
}

/**
 * An interface's claim on the traffic, strongest first: a route to that very destination, a default route,
 * perhaps one, none, or not even an address of the right family.
 */
export const CLAIMS = ["specific", "default", "maybe", "none", "absent"] as const;
export type Claim = (typeof CLAIMS)[number];

export interface Outcome {
  readonly hops: readonly Hop[];
  readonly problems: readonly Problem[];
  readonly needs: readonly Need[];
  readonly claim?: Claim;
}

export const CLEAR: Outcome = { hops: [], problems: [], needs: [] };
export const GRAVITY = { passed: 0, unknown: 1, doubtful: 2, blocked: 3 } as const;

export function needsOf({ needs }: Pick<Part, "needs">): Need[] {
  return needs?.length ? [{ anyOf: [needs] }] : [];
}

export function passed(part: Part, detail: string): Outcome {
  return {
    hops: [{ label: part.label, status: "passed", detail, site: part.site }],
    problems: [],
    needs: needsOf(part),
  };
}

export function stopped(kind: Kind, part: Part, obstacle: Omit<Problem, "kind">, traffic?: string): Outcome {
  const site = obstacle.site ?? part.site;
  const detail = traffic ? `${obstacle.reason} ${traffic}` : obstacle.reason;
  return {
    hops: [{ label: part.label, status: obstacle.status, detail, site }],
    problems: [{ ...obstacle, kind, site, traffic }],
    needs: [],
  };
}

export function inTurn(...outcomes: readonly Outcome[]): Outcome {
  const hops: Hop[] = [];
  const problems: Problem[] = [];
  const needs: Need[] = [];
  let claim: Claim | undefined;
  for (const outcome of outcomes) {
    for (const hop of outcome.hops) hops.push(hop);
    for (const problem of outcome.problems) problems.push(problem);
    for (const need of outcome.needs) needs.push(need);
    claim ??= outcome.claim;
  }
  return { hops, problems, needs, claim };
}

export function gravityOf({ problems }: Outcome, kind?: Kind): number {
  let worst = 0;
  for (const problem of problems) if (!kind || problem.kind === kind) worst = Math.max(worst, GRAVITY[problem.status]);
  return worst;
}

export const fails = (outcome: Outcome, kind?: Kind) => gravityOf(outcome, kind) >= GRAVITY.doubtful;

/** The first of those that fare best. */
export function best(outcomes: readonly Outcome[]): Outcome {
  return outcomes.reduce((a, b) => (gravityOf(b) < gravityOf(a) ? b : a), outcomes[0] ?? CLEAR);
}

/** Rewrites each problem, and lowers the hops to match. */
export function revise(outcome: Outcome, change: (problem: Problem) => Problem): Outcome {
  if (outcome.problems.length === 0) return outcome;
  const problems = outcome.problems.map(change);
  const { status } = problems.reduce((a, b) => (GRAVITY[b.status] > GRAVITY[a.status] ? b : a));
  const hops = outcome.hops.map((hop) => (GRAVITY[hop.status] > GRAVITY[status] ? { ...hop, status } : hop));
  return { ...outcome, problems, hops };
}

export const reasonOf = ({ reason, traffic }: Problem) => (traffic ? `${reason} ${traffic}` : reason);

/** Turns failures into unknowns, since something that cannot be seen may avert them. */
export function unproven(outcome: Outcome, why: string, fix?: string): Outcome {
  return revise(outcome, (problem) =>
    problem.status === "unknown"
      ? problem
      : { kind: problem.kind, status: "unknown", reason: `${reasonOf(problem)}, but ${why}`, fix },
  );
}

/** What holds whichever candidate is the real one. */
export function whichever<T>(choice: Choice<T>, walk: (candidate: T) => Outcome): Outcome {
  const first = walk(choice[0]);
  if (choice.length === 1) return first;
  const all = [first, ...choice.slice(1).map(walk)];
  const kinds = unique(all.flatMap(({ problems }) => problems.map(({ kind }) => kind)));
  const disputed = kinds.filter((kind) => all.some((other) => gravityOf(other, kind) !== gravityOf(first, kind)));
  const claim = all.every((other) => other.claim === first.claim) ? first.claim : "maybe";
  const needs = all.every((other) => other.needs.length === first.needs.length)
    ? first.needs
    : all
        .reduce((a, b) => (b.needs.length > a.needs.length ? b : a))
        .needs.map((need) => ({ ...need, uncertain: true }));
  if (disputed.length === 0) return { ...first, needs, claim };
  const obstacle: Obstacle = {
    status: "unknown",
    reason: `the inputs do not show which of ${choice.length} candidates is used, and they fare differently`,
    fix: "naming one of them, or --source if the HCL does, would decide it",
  };
  const problems = first.problems.filter(({ kind }) => !disputed.includes(kind));
  const doubts = disputed.map((kind) => stopped(kind, { label: `one of ${choice.length} candidates` }, obstacle));
  return inTurn({ hops: problems.length > 0 ? first.hops : [], problems, needs, claim }, ...doubts);
}

/** Remembers a result for each shared object and key, for as long as the object lives. */
export function resultCache<V>(): (owner: object, key: string, compute: () => V) => V {
  const owners = new WeakMap<object, Map<string, V>>();
  return (owner, key, compute) =>
    remember(
      remember(owners, owner, () => new Map()),
      key,
      compute,
    );
}
