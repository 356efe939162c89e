// Can this machine reach that host and port? Through each interface, and then whichever the guest would use.
import { hole } from "../model/holes.js";
import type { Choice, Interface, Placement, Subnet } from "../model/network.js";
import { Unknown } from "../model/value.js";
import type { KnownFacts } from "./facts.js";
import { cross } from "./filters.js";
import { type Flow, flowOf } from "./flow.js";
import {
  best,
  CLAIMS,
  CLEAR,
  fails,
  GRAVITY,
  gravityOf,
  inTurn,
  type Outcome,
  passed,
  reasonOf,
  resultCache,
  revise,
  stopped,
  unproven,
  whichever,
} from "./outcome.js";
import { partyOf } from "./peers.js";
import { isUnfiltered, routeFrom } from "./subnet.js";

const byInterfaces = resultCache<Outcome>();
const bySubnets = resultCache<Outcome>();

export function reach(placement: Placement, flow: Flow, facts: KnownFacts): Outcome {
  const through = (choice: Choice<Interface>) =>
    byInterfaces(choice, flow.key, () => whichever(choice, (nic) => throughInterface(nic, flow, facts)));
  const atBoot = chosenByGuest(placement.filter(([nic]) => !nic.late).map(through));
  if (!fails(atBoot)) return atBoot;
  return best([atBoot, ...placement.filter(([nic]) => nic.late).map(through)]);
}

function throughInterface(nic: Interface, given: Flow, facts: KnownFacts): Outcome {
  if (nic.unusable && nic.unusable.status !== "unknown")
    return { ...stopped("no-route", nic, nic.unusable), claim: "absent" };
  if (nic.withoutIpv6 && given.to.family === 6) return NO_ADDRESS;
  const offered = nic.gateway instanceof Unknown ? hole(nic.gateway) : nic.gateway;
  const flow = offered === undefined || given.gateway !== undefined ? given : flowOf({ ...given, gateway: offered });
  const route = chosenByGuest(nic.subnets.map((subnets) => routeWithAddress(nic, subnets, flow, facts)));
  // Where the way out is a proxy, or there is none, the groups are right to be closed.
  const moot =
    route.claim === "absent" || route.problems.some(({ declared, status }) => declared && status === "blocked");
  const exempt = nic.subnets.some(([subnet]) => isUnfiltered(subnet, flow));
  const leaving =
    nic.groups && !moot && !exempt ? cross(nic.groups, { flow, direction: "outbound", remote: flow.to }) : CLEAR;
  return inTurn(passed(nic, nic.groups ? "sends it" : "sends it unfiltered"), leaving, route, arrive(nic, flow));
}

function arrive(nic: Interface, flow: Flow): Outcome {
  const { peer, family } = flow.to;
  if (!peer) return CLEAR;
  const remote = partyOf(nic, family);
  return whichever(peer, ({ groups }) => (groups ? cross(groups, { flow, direction: "inbound", remote }) : CLEAR));
}

/** Falls back on a floating or elastic address only where the path needs one. */
function routeWithAddress(nic: Interface, subnets: Choice<Subnet>, flow: Flow, facts: KnownFacts): Outcome {
  const route = (isPublic: boolean | Unknown | undefined) =>
    bySubnets(subnets, `${isPublic instanceof Unknown ? isPublic.reason : isPublic} ${flow.key}`, () =>
      whichever(subnets, (subnet) => routeFrom(subnet, flow, facts.of(subnet), isPublic)),
    );
  const site = nic.publicAddressSite;
  const found = route(nic.automaticPublicAddress);
  const plain = site
    ? revise(found, (problem) => (problem.wantsPublicAddress ? { ...problem, site } : problem))
    : found;
  const bound = nic.boundPublicAddress;
  if (!bound || gravityOf(plain, "no-route") === 0) return plain;
  const helped = route(true);
  if (gravityOf(helped, "no-route") >= gravityOf(plain, "no-route")) return helped;
  if (bound.uncertain) return unproven(plain, bound.uncertain);
  const outcome = inTurn(passed(bound, "gives it a public address"), helped);
  return fails(plain) ? outcome : { ...outcome, needs: outcome.needs.map((need) => ({ ...need, uncertain: true })) };
}

const NO_ADDRESS: Outcome = {
  ...stopped(
    "no-route",
    { label: "interface" },
    { status: "blocked", reason: "the machine has no address of that family" },
  ),
  claim: "absent",
};

/** The most specific route wins. Between default routes the guest's choice cannot be foreseen. */
function chosenByGuest(ways: readonly Outcome[]): Outcome {
  if (ways.length <= 1) return ways[0] ?? NO_ADDRESS;
  const strongest = CLAIMS.find((claim) => ways.some((way) => way.claim === claim));
  const rivals = ways.filter(({ claim }) => claim === strongest || (strongest === "default" && claim === "maybe"));
  const winner = best(rivals.toSorted((a, b) => gravityOf(a, "no-route") - gravityOf(b, "no-route")));
  if (strongest !== "default" || fails(winner)) return winner;
  const loser =
    rivals.find((way) => fails(way)) ??
    rivals.find((way) => gravityOf(way, "no-route") > gravityOf(winner, "no-route"));
  const [problem] = loser?.problems.toSorted((a, b) => GRAVITY[b.status] - GRAVITY[a.status]) ?? [];
  if (!loser || !problem) return winner;
  const likely = fails(loser) && loser.claim === "default" && winner.claim === "default";
  const rivalry = stopped(
    "two-gateways",
    { label: "second default route", site: problem.site },
    {
      status: likely ? "doubtful" : "unknown",
      reason: `several interfaces ${likely ? "offer" : "may offer"} a default route, and on one of them ${reasonOf(problem)}`,
      fix: likely ? "Leave one default route: remove the gateway of the subnet that leads nowhere." : undefined,
    },
  );
  return inTurn(winner, rivalry);
}
