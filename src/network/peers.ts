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

/** An alias that several machines share, as addresses on separate networks can be, names none of them. */
const peersIn = memoize((model: Model) => {
  const peers = new Map<string, Peer | undefined>();
  const add = (alias: string, peer: Peer) =>
    peers.set(alias, peers.has(alias) && peers.get(alias)?.instance !== peer.instance ? undefined : peer);
  for (const instance of model.instances) {
    const [placement] = instance.kind === "instance" ? instance.network.placements : [];
    for (const choice of placement ?? []) {
      if (choice.length > 1) continue;
      const [nic] = choice;
      const own =
        placement?.length === 1 ? [...instance.network.aliases(), ...(instance.name ? [instance.name] : [])] : [];
      for (const alias of [...own, ...(nic.aliases?.() ?? [])]) add(alias, { instance, nic });
    }
  }
  return peers;
});

/** The machine that a name, an address or a reference to an address stands for. */
export function findPeer(host: string, model: Model): Peer | undefined {
  const reference = asHole(host)?.reference;
  return peersIn(model).get(reference ? `${reference.address}.${reference.path[0]}` : host);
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
