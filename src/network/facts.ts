// What `networks` in tfcheck.yaml says, which overrides inference.
import type { Choice, Interface, Placement, Subnet } from "../model/network.js";
import type { NetworkEntry, Settings } from "../model/settings.js";
import { memoize, unique } from "../support/collections.js";
import { matchesGlob, matchesResource } from "../support/glob.js";

export interface Facts {
  readonly internet?: NetworkEntry["internet"];
  readonly dns?: NetworkEntry["dns"];
  readonly internalHosts: readonly string[];
}

export interface KnownFacts {
  of(subnet: Subnet): Facts;
  /** Whether any network that the machine may be on reaches this host without the internet. */
  isInternal(placement: Placement, host: string): boolean;
}

export function namesHost({ internalHosts }: Pick<Facts, "internalHosts">, host: string): boolean {
  return internalHosts.some((pattern) => matchesGlob(pattern.toLowerCase(), host.toLowerCase()));
}

export const factsIn = memoize(({ networks }: Settings): KnownFacts => {
  const of = memoize(({ name, network }: Subnet): Facts => {
    const entries = networks.filter(({ match }) => matchesResource(match, name) || matchesResource(match, network));
    return {
      internet: entries.findLast(({ internet }) => internet)?.internet,
      dns: entries.findLast(({ dns }) => dns)?.dns,
      internalHosts: entries.flatMap(({ internalHosts }) => internalHosts ?? []),
    };
  });
  const inSubnets = memoize((choice: Choice<Subnet>) => unique(choice.flatMap((subnet) => of(subnet).internalHosts)));
  const onInterfaces = memoize((choice: Choice<Interface>) => ({
    internalHosts: unique(choice.flatMap(({ subnets }) => subnets.flatMap(inSubnets))),
  }));
  return {
    of,
    isInternal: (placement, host) =>
      networks.length > 0 && placement.some((choice) => namesHost(onInterfaces(choice), host)),
  };
});
