// Machines of the plan as the ends of a connection.
import { asHole } from "../model/holes.js";
import type { Instance, Model } from "../model/model.js";
import type { Family, Interface } from "../model/network.js";
import { memoize } from "../support/collections.js";
import type { Party } from "./flow.js";
import { parseRange } from "./ranges.js";

export interface Peer {
  readonly instance: Instance;
  readonly nic: Interface;
}

type Aliases = (instance: Instance, nic: Interface, isOnly: boolean) => readonly string[];

/** An alias that several machines share, as addresses on separate networks can be, names none of them. */
function peersBy(aliasesOf: Aliases): (model: Model) => ReadonlyMap<string, Peer | undefined> {
  return memoize((model: Model) => {
    const peers = new Map<string, Peer | undefined>();
    for (const instance of model.instances) {
      const [placement = []] = instance.kind === "instance" ? instance.network.placements : [];
      for (const [nic] of placement.filter(({ length }) => length === 1))
        for (const alias of aliasesOf(instance, nic, placement.length === 1))
          peers.set(alias, peers.has(alias) && peers.get(alias)?.instance !== instance ? undefined : { instance, nic });
    }
    return peers;
  });
}

const byName = peersBy(({ name }, _, isOnly) => (isOnly && name ? [name] : []));
const byAddress = peersBy(({ network }, nic, isOnly) => [
  ...(isOnly ? network.aliases() : []),
  ...(nic.aliases?.() ?? []),
]);

/** The machine that a name, an address or a reference to an address stands for. */
export function findPeer(host: string, model: Model, isName: boolean): Peer | undefined {
  if (isName) return byName(model).get(host);
  const reference = asHole(host)?.reference;
  return byAddress(model).get(reference ? `${reference.address}.${reference.path[0]}` : host);
}

export function partyOf(nic: Interface, family: Family): Party {
  const [subnet, another] = nic.subnets.find(([first]) => first.blocks.some((block) => block.family === family)) ?? [];
  const block = another ? undefined : subnet?.blocks.find((candidate) => candidate.family === family)?.range;
  const own = nic.aliases?.().map(parseRange);
  const ids = (nic.groups ?? []).map((choice) => (choice.length === 1 ? choice[0].id : undefined));
  return {
    label: subnet && !another ? subnet.label : "its subnet",
    family,
    zone: "internal",
    range: own?.find((range) => range?.family === family) ?? block,
    block,
    groups: ids,
  };
}
