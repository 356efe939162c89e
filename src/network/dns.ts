// Whether a name can be resolved: is there a resolver, and does the query get to it?
import type { ConfigureStep } from "../model/boot.js";
import { hole } from "../model/holes.js";
import type { Choice, Interface, Resolvers, Subnet } from "../model/network.js";
import { Unknown } from "../model/value.js";
import { memoize } from "../support/collections.js";
import { factsIn, type KnownFacts } from "./facts.js";
import { flowOf, type Party } from "./flow.js";
import { place, type Setting } from "./hosts.js";
import { best, CLEAR, fails, inTurn, type Outcome, passed, stopped, whichever } from "./outcome.js";
import { reach } from "./reach.js";

interface Offer extends Resolvers {
  readonly vouched?: boolean;
}

const SOME_RESOLVER: Party = { label: "the network's resolver", family: 4, zone: "anywhere" };

/** `own` is the step by which the guest has already set its resolvers, and `gateway` the gateway that it has set. */
export function resolve(setting: Setting, own: ConfigureStep | undefined, gateway: string | undefined): Outcome {
  const ask = (offer: Offer) => query(offer, setting, gateway);
  if (own) return ask({ label: `resolvers set by ${own.by}`, addresses: own.hosts });
  const offersOn = offersIn(factsIn(setting.model.settings));
  const choices = setting.placement.flatMap(offersOn);
  // A subnet that offers no resolver takes nothing away from one that does.
  const listed = choices.filter((choice) => choice.every(({ addresses, builtIn }) => builtIn || addresses.length > 0));
  const unseen = choices.filter((choice) =>
    choice.some(({ vouched, obstacle }) => vouched || obstacle?.status === "unknown"),
  );
  return best((listed.length > 0 ? [...listed, ...unseen] : choices).map((choice) => whichever(choice, ask)));
}

function query(offer: Offer, setting: Setting, gateway: string | undefined): Outcome {
  const { addresses, obstacle, builtIn, vouched } = offer;
  const verdict = obstacle ? stopped("no-dns", offer, obstacle) : passed(offer, "resolves the name");
  if (builtIn || obstacle?.status === "blocked") return verdict;
  const hosts = addresses.map((address) => (address instanceof Unknown ? hole(address) : address));
  const servers = hosts.length > 0 ? hosts.map((host) => place(host, setting)) : [SOME_RESOLVER];
  const facts = factsIn(setting.model.settings);
  const attempts = servers.map((to) =>
    to
      ? reach(setting.placement, flowOf({ to, protocol: "udp", ports: [53], purpose: "dns", vouched, gateway }), facts)
      : CLEAR,
  );
  const path = best(attempts);
  if (obstacle && addresses.length === 0) {
    // Wherever a resolver may come from, the query to it has to pass the groups.
    const problems = path.problems.filter(({ kind, status }) => kind === "egress-blocked" && status === "blocked");
    return problems.length > 0 ? inTurn(verdict, { ...path, problems }) : verdict;
  }
  return fails(path) ? path : inTurn({ ...path, hops: path.hops.filter(({ status }) => status !== "passed") }, verdict);
}

const offersIn = memoize((facts: KnownFacts) => {
  const inSubnets = memoize((choice: Choice<Subnet>) => distinct(choice.map((subnet) => offerOf(subnet, facts))));
  const on = ({ resolvers, subnets }: Interface): Choice<Offer>[] =>
    resolvers ? [[resolvers]] : subnets.flatMap(inSubnets);
  return memoize((choice: Choice<Interface>) =>
    choice.length === 1 ? on(choice[0]) : distinct(choice.flatMap(on).flat()),
  );
});

/** One offer for each way in which candidates differ, so that hundreds of like subnets cost as much as one. */
function distinct(offers: readonly Offer[]): Choice<Offer>[] {
  const keyOf = ({ addresses, builtIn, vouched, obstacle }: Offer) =>
    `${addresses} ${builtIn} ${vouched} ${obstacle?.status}`;
  const [first, ...rest] = new Map(offers.map((offer) => [keyOf(offer), offer])).values();
  return first ? [[first, ...rest]] : [];
}

function offerOf(subnet: Subnet, facts: KnownFacts): Offer {
  const { dns } = facts.of(subnet);
  const resolvers = subnet.resolvers();
  if (dns === "provided") return { ...resolvers, obstacle: undefined, vouched: true };
  if (dns !== "none") return resolvers;
  const reason = `tfcheck.yaml says that ${subnet.network.name ?? subnet.network.address ?? subnet.label} has no resolver`;
  const fix = "Name the host by its address, or have the guest set a resolver before the fetch.";
  return { label: subnet.label, addresses: [], obstacle: { status: "blocked", reason, fix } };
}
