// One fetch, with whatever the guest has configured for itself by then.
import type { ConfigureStep, FetchStep } from "../model/boot.js";
import { siteOf } from "../model/boot.js";
import type { Instance } from "../model/model.js";
import { resolve } from "./dns.js";
import { factsIn } from "./facts.js";
import { type Flow, flowOf, type Party } from "./flow.js";
import { locate, mirrorsFor, type Setting } from "./hosts.js";
import { askMetadata, METADATA_ADDRESS } from "./metadata.js";
import {
  fails,
  GRAVITY,
  gravityOf,
  inTurn,
  type Outcome,
  type Problem,
  passed,
  reasonOf,
  revise,
  stopped,
  unproven,
} from "./outcome.js";
import { rangeOf } from "./ranges.js";
import { reach } from "./reach.js";

const NAT64 = rangeOf("64:ff9b::/96");

export const asksMetadata = ({ purpose, target }: FetchStep) =>
  purpose === "metadata" || target.host === METADATA_ADDRESS;

export function walkFetch(step: FetchStep, setting: Setting): Outcome {
  if (asksMetadata(step)) return askMetadata(step, setting);
  const { instance } = setting;
  const { host, ports, protocol } = step.proxy ?? step.target;
  const nearby = step.proxy !== undefined || step.purpose === "peer";
  const to = host === undefined ? unnamed(step, instance) : locate(host, setting, nearby);
  if (!to) return passed({ label: host ?? "" }, "is the machine itself");

  const { before, after } = configuredAround(step, instance);
  const gateway = before.findLast(({ setting }) => setting === "gateway");
  const ownResolvers = before.findLast(({ setting }) => setting === "resolver");
  const flow = flowOf({ to, ports, protocol, purpose: step.proxy ? "proxy" : "fetch", gateway: gateway?.hosts[0] });
  const path = overEitherFamily(flow, setting);
  const byName = to.name !== undefined || to.mirrors !== undefined;
  const lookup = byName ? resolve(setting, ownResolvers, flow.gateway) : undefined;
  const outcome = lookup ? inTurn(withoutConsequences(lookup, path), path) : path;
  return revise(outcome, (problem) => tooLate(problem, path, { step, instance, before, after }));
}

function unnamed({ proxy, purpose, program }: FetchStep, instance: Instance): Party {
  if (!proxy && purpose === "packages") return mirrorsFor(instance, program);
  if (proxy || purpose === "peer") return { label: "a host that the inputs do not name", family: 4, zone: "anywhere" };
  return { label: "the internet", family: 4, zone: "internet", name: "" };
}

function configuredAround(step: FetchStep, { boot: { steps } }: Instance) {
  const at = steps.indexOf(step);
  const within = (start: number, end?: number) => steps.slice(start, end).filter((other) => other.kind === "configure");
  return at < 0 ? { before: within(0), after: [] } : { before: within(0, at), after: within(at) };
}

/** A name may have an IPv6 address too, which only the DNS knows. */
function overEitherFamily(flow: Flow, { placement, model }: Setting): Outcome {
  const walk = (to: Party) => reach(placement, flowOf({ ...flow, to }), factsIn(model.settings));
  const first = reach(placement, flow, factsIn(model.settings));
  if (flow.to.range || !fails(first)) return first;
  const second = walk({ ...flow.to, family: 6 });
  if (second.claim === "absent") return first;
  if (first.claim !== "absent")
    return fails(second) ? first : unproven(first, `${flow.to.label} may be reached over IPv6`);
  const translated = walk({ ...flow.to, family: 6, range: NAT64 });
  if (translated.claim === "specific" && !fails(translated)) return translated;
  if (fails(second)) return second;
  const reason = "the machine has only IPv6, which the host may not offer";
  const fix = "Give the machine an IPv4 address too, or a route through NAT64.";
  return inTurn(
    second,
    stopped("no-route", { label: "IPv6" }, { status: "doubtful", reason, fix, site: first.problems[0]?.site }),
  );
}

/** With no way to the host, it adds nothing that there is none to the resolver either. */
function withoutConsequences(lookup: Outcome, path: Outcome): Outcome {
  const route = Math.max(
    ...(["no-route", "configured-too-late", "two-gateways"] as const).map((kind) => gravityOf(path, kind)),
  );
  const problems = lookup.problems.filter(
    ({ kind, status }) => route < GRAVITY[status] || (kind === "egress-blocked" && route < GRAVITY.blocked),
  );
  if (problems.length === lookup.problems.length) return lookup;
  return { problems, hops: problems.length > 0 ? lookup.hops : [], needs: [] };
}

interface Order {
  readonly step: FetchStep;
  readonly instance: Instance;
  readonly before: readonly ConfigureStep[];
  readonly after: readonly ConfigureStep[];
}

/** A certain failure that one of the guest's own settings would have averted is a fault of order. */
function tooLate(problem: Problem, path: Outcome, order: Order): Problem {
  if (problem.status !== "blocked") return problem;
  const { step, before, after } = order;
  const later = (setting: ConfigureStep["setting"]) => after.find((other) => other.setting === setting);
  const proxy = step.proxy ? undefined : (later("proxy") ?? before.findLast(({ setting }) => setting === "proxy"));
  if (problem.kind === "configured-too-late") return withoutProxy(problem, proxy, order);
  let remedy: ConfigureStep | undefined;
  if (problem.kind === "no-dns") remedy = later("resolver");
  else if (problem.kind === "no-route" && !problem.declared)
    remedy = (path.claim === "none" && later("gateway")) || proxy;
  return remedy ? missed(problem, remedy, order) : problem;
}

function withoutProxy(problem: Problem, proxy: ConfigureStep | undefined, order: Order): Problem {
  const { step, instance } = order;
  if (step.origin === "settings") {
    const reason = `${problem.reason}, and the inputs do not show whether what makes this fetch has one`;
    return {
      kind: problem.kind,
      status: "unknown",
      reason,
      fix: "listing the host under internalHosts would decide it",
    };
  }
  if (proxy) return missed(problem, proxy, order);
  const reason = `${problem.reason}, and nothing gives ${step.program} one`;
  return { ...problem, reason, fix: `${proxyFix(step)}\nOr: ${problem.fix}`, site: siteOf(instance, step) };
}

function missed(problem: Problem, remedy: ConfigureStep, { step, instance, after }: Order): Problem {
  const source = `the ${remedy.setting} that ${remedy.by} sets (${remedy.stage})`;
  const miss = after.includes(remedy) ? `comes only after ${step.stage}` : `does not apply to ${step.program}`;
  const early = `Set the ${remedy.setting} before the fetch: in the subnet, in the image, or in bootcmd.`;
  return {
    kind: "configured-too-late",
    status: "blocked",
    reason: `${source} ${miss}, and ${reasonOf(problem)}`,
    fix: remedy.setting === "proxy" ? proxyFix(step, remedy.hosts[0]) : `${early}\n${problem.fix ?? ""}`.trim(),
    site: siteOf(instance, remedy),
  };
}

function proxyFix({ origin, purpose, program }: FetchStep, host = "PROXY"): string {
  if (origin === "metadata")
    return `Set http_proxy and https_proxy in the image, with a systemd drop-in for ${program}, or bake what it fetches into the image.`;
  if (purpose !== "packages") return `Export http_proxy and https_proxy in the same script, before ${program} runs.`;
  return [
    "Give the package manager the proxy before packages are installed. For apt:",
    `  apt: { http_proxy: "http://${host}:PORT", https_proxy: "http://${host}:PORT" }`,
    "For dnf:",
    `  bootcmd: ["echo proxy=http://${host}:PORT >> /etc/dnf/dnf.conf"]`,
  ].join("\n");
}
