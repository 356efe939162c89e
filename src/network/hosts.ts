// Where a host that a boot names is to be found.
import { hasHole } from "../model/holes.js";
import type { Instance, Model } from "../model/model.js";
import type { Placement } from "../model/network.js";
import { Unknown } from "../model/value.js";
import { factsIn } from "./facts.js";
import type { Party } from "./flow.js";
import { findPeer, partyOf } from "./peers.js";
import { isInternal, isLoopback, parseRange } from "./ranges.js";

export interface Setting {
  readonly instance: Instance;
  readonly placement: Placement;
  readonly model: Model;
}

/** No public zone holds these, so such a name is not taken to be on the internet. */
const PRIVATE_SUFFIXES = [".internal", ".local", ".localdomain", ".home.arpa", ".invalid"];

/** Undefined for the machine itself. A host that serves the network (a proxy, say) is not presumed to be outside it. */
export function locate(
  host: string,
  { instance, placement, model }: Setting,
  servesNetwork: boolean,
): Party | undefined {
  const range = parseRange(host);
  const name = range || hasHole(host) ? undefined : host.toLowerCase().replace(/\.$/, "");
  if (name === "localhost" || name?.endsWith(".localhost") || (range && isLoopback(range))) return undefined;
  const label = host;
  const family = range?.family ?? 4;
  const peer = range && !isInternal(range) ? undefined : findPeer(host, model);
  if (peer?.instance === instance) return undefined;
  if (peer) {
    const party = partyOf(peer.nic, family);
    return { ...party, label, name, range: range ?? party.range, block: undefined, peer: [peer.nic] };
  }
  let zone: Party["zone"] = "anywhere";
  if (factsIn(model.settings).isInternal(placement, label)) zone = "internal";
  else if (range) zone = isInternal(range) ? "internal" : "internet";
  else if (name?.includes(".") && !servesNetwork && !PRIVATE_SUFFIXES.some((suffix) => name.endsWith(suffix)))
    zone = "internet";
  return { label, name, range, family, zone };
}

export function mirrorsFor({ image, manifests }: Instance, program: string): Party {
  const imageName = image.after instanceof Unknown ? undefined : image.after.name;
  const distribution = manifests.after?.os?.id ?? (program.startsWith("apt") ? "debian" : imageName);
  return { label: "the package mirrors", family: 4, zone: "internet", mirrors: { distribution } };
}
