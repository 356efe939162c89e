// Thousands of machines have interfaces that differ only in their address, and verdicts are remembered on objects.
import type { Model } from "../model/model.js";
import type { Choice, Interface, Placement } from "../model/network.js";
import { Unknown } from "../model/value.js";
import { memoize, remember } from "../support/collections.js";

const storeOf = memoize((_: Model) => {
  let serial = 0;
  return { identity: memoize((_: object) => serial++), placements: new Map<string, Placement>() };
});

/** The same placement, as like machines share it. Its interfaces have no address of their own. */
export function shared(placement: Placement, model: Model): Placement {
  const { identity, placements } = storeOf(model);
  const keyOf = (choice: Choice<Interface>) => {
    if (!isPlain(choice)) return identity(choice);
    const [{ label, subnets, groups, automaticPublicAddress, withoutIpv6 }] = choice;
    return `${subnets.map(identity)} ${groups?.map(identity)} ${automaticPublicAddress} ${withoutIpv6} ${label}`;
  };
  const standIn = (choice: Choice<Interface>): Choice<Interface> =>
    isPlain(choice) ? [{ ...choice[0], site: undefined, aliases: undefined }] : choice;
  return remember(placements, placement.map(keyOf).join("\n"), () => placement.map(standIn));
}

export function identityOf(object: object, model: Model): number {
  return storeOf(model).identity(object);
}

function isPlain([nic, another]: Choice<Interface>): boolean {
  const own =
    nic.unusable ?? nic.boundPublicAddress ?? nic.publicAddressSite ?? nic.resolvers ?? nic.gateway ?? nic.needs;
  return !another && own === undefined && !(nic.automaticPublicAddress instanceof Unknown);
}
