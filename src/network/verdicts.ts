// From the problems that a survey met to one verdict for each cause.
import { type FetchStep, siteOf } from "../model/boot.js";
import type { Instance, Model } from "../model/model.js";
import type { Hop } from "../model/network.js";
import type { Fault, Undecided, Verdict } from "../model/rule.js";
import type { Severity } from "../model/settings.js";
import { groupBy, unique } from "../support/collections.js";
import { listOf } from "../support/words.js";
import { DIRECT_DECIDES } from "./facts.js";
import { asksMetadata } from "./fetch.js";
import { describePorts } from "./flow.js";
import { METADATA_ADDRESS } from "./hosts.js";
import type { Kind, Problem } from "./outcome.js";
import { type Attempt, survey } from "./survey.js";

interface Setback {
  readonly attempt: Attempt;
  readonly problem: Problem;
}
type Cause = readonly [Setback, ...Setback[]];

const SEVERITIES: readonly Severity[] = ["error", "warning", "note"];
const MAX_FETCHES_SHOWN = 5;

const ROUTE_FACT = "`internet: direct`, `proxy` or `none` for the network in tfcheck.yaml would decide it";
const WHAT_DECIDES: Record<Kind, string> = {
  "no-address": "a known network, port and subnet would decide it",
  "no-route": ROUTE_FACT,
  "two-gateways": ROUTE_FACT,
  "configured-too-late": ROUTE_FACT,
  "no-dns": "`dns: provided` or `none` for the network in tfcheck.yaml would decide it",
  "egress-blocked": "known rules would decide it",
  "no-metadata": DIRECT_DECIDES,
};

export function verdictsOn(kind: Kind, instance: Instance, model: Model): Verdict[] {
  const setbacks: Setback[] = [];
  for (const attempt of survey(instance, model))
    for (const problem of attempt.outcome.problems) if (problem.kind === kind) setbacks.push({ attempt, problem });
  if (setbacks.length === 0) return [];
  const isOpen = ({ attempt, problem }: Setback) => problem.status === "unknown" || attempt.goal === "unseen";
  const failures = setbacks.filter((setback) => !isOpen(setback)).sort((a, b) => rank(a) - rank(b));
  const doubts = setbacks.filter(
    (setback) => isOpen(setback) && (failures.length === 0 || setback.attempt.goal !== "unseen"),
  );
  // One doubt is enough to say that the rule could not decide.
  return [...byCause(failures).map((cause) => fault(cause, instance)), ...byCause(doubts).slice(0, 1).map(undecided)];
}

function byCause(setbacks: readonly Setback[]): Cause[] {
  // A second default route is one fault, in however many ways it fails.
  const groups = groupBy(setbacks, ({ problem }) =>
    problem.kind === "two-gateways" ? problem.status : problem.reason,
  );
  return [...groups.values()].flatMap(([first, ...rest]): Cause[] => (first ? [[first, ...rest]] : []));
}

function severityOf({ attempt, problem }: Setback): Severity {
  const certainty = attempt.goal === "fetch" ? attempt.step.certainty : "certain";
  if (certainty === "tolerated" || attempt.goal === "gateway") return "note";
  return problem.status === "blocked" && certainty === "certain" ? "error" : "warning";
}

const isMetadata = ({ attempt }: Setback) => attempt.goal !== "fetch" || asksMetadata(attempt.step);

/** The worst first, and among equals a download before the metadata that leads to it. */
const rank = (setback: Setback) => SEVERITIES.indexOf(severityOf(setback)) * 2 + Number(isMetadata(setback));
const stepOf = (attempt: Attempt) => (attempt.goal === "fetch" ? attempt.step : undefined);

function reasonFor(cause: Cause): string {
  const traffic = unique(cause.flatMap(({ problem }) => problem.traffic ?? []));
  return `${cause[0].problem.reason} ${listOf(traffic, 4, "or")}`.trim();
}

function undecided(cause: Cause): Undecided {
  const [{ attempt, problem }] = cause;
  if (attempt.goal === "unseen") {
    const remedy = "listing its fetches under `instances` in tfcheck.yaml has them checked";
    return {
      unchecked: `the boot may fetch more than can be seen (${attempt.gap.reason}), and ${reasonFor(cause)}; ${remedy}`,
    };
  }
  return { unchecked: `${reasonFor(cause)}; ${problem.fix ?? WHAT_DECIDES[problem.kind]}`, step: stepOf(attempt) };
}

function fault(cause: Cause, instance: Instance): Fault {
  const [first] = cause;
  const { attempt, problem } = first;
  const severity = severityOf(first);
  const step = stepOf(attempt);
  const path = abridged(upToObstacle(problem.path ?? attempt.outcome.hops, problem), instance);
  const steps = unique(cause.flatMap((setback) => stepOf(setback.attempt) ?? []));
  const others = steps.length - MAX_FETCHES_SHOWN;
  return {
    severity,
    message: `${goalOf(attempt, severity === "error" ? "cannot" : "may fail to")}: ${reasonFor(cause)}.`,
    evidence: [
      ...unique(steps.slice(0, MAX_FETCHES_SHOWN).map(describeFetch)),
      ...(others > 0 ? [`and ${others} more`] : []),
      `path: ${path.map(({ label }) => label).join(" → ")}`,
    ],
    fix: fixFor(cause),
    site: problem.site ?? (step && siteOf(instance, step)),
    subject: problem.site?.address,
    step,
    path,
  };
}

function fixFor(cause: Cause): string {
  const fixes = unique(cause.flatMap(({ problem }) => problem.fix ?? []));
  const hosts = unique(cause.flatMap(({ problem }) => problem.presumed ?? []));
  if (hosts.length > 0 && !fixes.some((fix) => fix.includes("internalHosts")))
    fixes.push(`If ${listOf(hosts, 3, "or")} is on the site, list it under internalHosts in tfcheck.yaml.`);
  return fixes.join("\n");
}

export function abridged(hops: readonly Hop[], { network }: Instance): Hop[] {
  return hops.map((hop) => ({ ...hop, label: network.abridge(hop.label), detail: network.abridge(hop.detail) }));
}

function upToObstacle(hops: readonly Hop[], { reason }: Problem): readonly Hop[] {
  const failing = hops.filter(({ status }) => status === "blocked" || status === "doubtful");
  const obstacle = failing.find(({ detail }) => detail.startsWith(reason) || reason.endsWith(detail)) ?? failing.at(-1);
  return obstacle ? hops.slice(0, hops.indexOf(obstacle) + 1) : hops;
}

function goalOf(attempt: Attempt, verb: string): string {
  if (attempt.goal === "metadata") return `The guest ${verb} read ${attempt.what} from ${METADATA_ADDRESS}`;
  if (attempt.goal === "gateway") return `The guest ${verb} keep a default route`;
  if (attempt.goal !== "fetch") return `The machine ${verb} get an address`;
  const { step } = attempt;
  if (asksMetadata(step)) return `${step.program} ${verb} read metadata from ${METADATA_ADDRESS}`;
  const { host } = step.target;
  const [action, preposition] = step.purpose === "peer" ? ["reach", "at"] : ["fetch", "from"];
  const source = host === undefined || step.what.includes(host) ? "" : ` ${preposition} ${host}`;
  return `The boot ${verb} ${action} ${step.what}${source}`;
}

export function describeFetch({ stage, what, target, proxy, certainty }: FetchStep): string {
  const way = proxy ? `, through the proxy ${proxy.host ?? ""} on ${describePorts(proxy)}` : "";
  const caveat = { certain: "", conditional: "; it may not run", tolerated: "; the boot carries on if it fails" };
  return `${stage} needs ${what}: ${describePorts(target)}${target.host ? ` to ${target.host}` : ""}${way}${caveat[certainty]}`;
}
