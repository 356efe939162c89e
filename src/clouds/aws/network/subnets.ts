import type { Choice, Resolvers, Subnet } from "../../../model/network.js";
import { Unknown } from "../../../model/value.js";
import { addressIn, LINK_LOCAL, rangeOf } from "../../../network/ranges.js";
import { readFlag, readText, readTexts } from "../../../stack/read.js";
import type { Link, Resource, Stack } from "../../../stack/stack.js";
import { lazy } from "../../../support/collections.js";
import {
  firstMaybe,
  follower,
  isManaged,
  isResource,
  referrerIndex,
  type Target,
  targetsOf,
} from "../../network/links.js";
import { asRange, labelOf, nameOf, needsIn, siteIn, unknownBecause, whyUnseen } from "../../network/parts.js";
import { aclsIn } from "./acls.js";
import { gatewaysIn } from "./gateways.js";
import { tablesIn } from "./tables.js";
import { vpcOf } from "./types.js";

const AMAZON_DNS = ["AmazonProvidedDNS", "169.254.169.253", "fd00:ec2::253"];
const UNFILTERED = [...LINK_LOCAL, rangeOf("fd00:ec2::/32")];

export function subnetsIn(stack: Stack): (link: Link) => Choice<Subnet> {
  const resolversOf = resolversIn(stack);
  const aclsOf = aclsIn(stack);
  const subnetAt = follower((subnet): Subnet => {
    const [first, another] = targetsOf(
      isResource(subnet)
        ? vpcOf(subnet)
        : { kind: "unknown", reason: `${labelOf("subnet", subnet)} is not in the plan` },
    );
    const vpc: Target = another ? { reason: "its index is hidden without the source" } : first;
    const resolver = resolverAddress(vpc);
    return {
      label: labelOf("subnet", subnet),
      site: siteIn(subnet),
      name: nameOf(subnet, "tags", "Name"),
      network: nameOf(vpc, "tags", "Name"),
      blocks: isResource(subnet) ? blocksOf(subnet) : [{ family: 4 }],
      assignsPublicAddress: isResource(subnet)
        ? (readFlag(subnet, "map_public_ip_on_launch") ?? subnet.type === "aws_default_subnet")
        : new Unknown("the subnet may not assign one"),
      unfiltered: resolver ? [...UNFILTERED, rangeOf(resolver)] : UNFILTERED,
      tables: lazy(() => tablesOf(subnet)),
      acls: lazy(() => aclsOf(subnet)),
      resolvers: lazy(() => resolversOf(vpc)),
    };
  });
  const tablesOf = tablesIn(stack, gatewaysIn(stack, subnetAt));
  return subnetAt;
}

function blocksOf(subnet: Resource): Subnet["blocks"] {
  const ipv6 = { family: 6, range: asRange(readText(subnet, "ipv6_cidr_block")) } as const;
  if (readFlag(subnet, "ipv6_native") === true) return [ipv6];
  const ipv4 = { family: 4, range: asRange(readText(subnet, "cidr_block")) } as const;
  return readText(subnet, "ipv6_cidr_block") === undefined ? [ipv4] : [ipv4, ipv6];
}

function resolverAddress(vpc: Target): string | undefined {
  const range = isResource(vpc) ? asRange(readText(vpc, "cidr_block")) : undefined;
  return range && addressIn(range, 2);
}

function resolversIn(stack: Stack): (vpc: Target) => Resolvers {
  const associationsOf = referrerIndex(
    stack.ofType("aws_vpc_dhcp_options_association"),
    (association) => [vpcOf(association)],
    { onePerTarget: true },
  );
  return (vpc) => {
    const label = `DNS of ${labelOf("VPC", vpc)}`;
    const unknown = (why: string) => ({
      label,
      addresses: [],
      obstacle: unknownBecause(`the VPC's resolvers cannot be seen (${why})`),
    });
    const associations = associationsOf(vpc);
    const [association] = associations.sure;
    if (!association) {
      const unseen = firstMaybe(associations) ? "it may have other DHCP options" : whyUnseen("VPC", vpc, stack);
      return unseen ? unknown(unseen) : amazonResolver(vpc, label);
    }
    const [options, another] = targetsOf(association.link(["dhcp_options_id"], ["aws_vpc_dhcp_options"]));
    const none = (reason: string): Resolvers => ({
      label,
      addresses: [],
      obstacle: {
        status: "doubtful",
        reason,
        fix: 'Use DHCP options with domain_name_servers = ["AmazonProvidedDNS"].',
        site: siteIn(association),
      },
    });
    if (options.id === "default")
      return none(`${association.address} leaves the VPC with no DHCP options, and so with no resolver`);
    if (!isManaged(options) || another) return unknown("its DHCP options are not in the plan");
    const servers = readTexts(options, "domain_name_servers");
    if (servers instanceof Unknown) return unknown(servers.reason);
    if (servers.length === 0) return none(`${options.address} has no domain_name_servers`);
    const custom = servers.filter(
      (server) => server instanceof Unknown || ![...AMAZON_DNS, resolverAddress(vpc)].includes(server),
    );
    const amazon = custom.length < servers.length ? amazonResolver(vpc, label) : undefined;
    if (amazon && (!amazon.obstacle || custom.length === 0)) return amazon;
    const obstacle = unknownBecause(`${options.address} names resolvers of its own, whose answers cannot be seen`);
    return {
      label: options.address,
      site: siteIn(options, "domain_name_servers"),
      needs: needsIn(association),
      addresses: custom,
      obstacle,
    };
  };
}

function amazonResolver(vpc: Target, label: string): Resolvers {
  const support = isResource(vpc)
    ? (readFlag(vpc, "enable_dns_support") ?? true)
    : new Unknown("the VPC is not in the plan");
  const resolver = { label, site: siteIn(vpc, "enable_dns_support"), addresses: [] };
  if (support === true) return { ...resolver, builtIn: true };
  if (support instanceof Unknown)
    return { ...resolver, builtIn: true, obstacle: unknownBecause(`DNS support may be off (${support.reason})`) };
  const reason = `${labelOf("VPC", vpc)} has enable_dns_support = false, and Amazon's is its only resolver`;
  return {
    ...resolver,
    builtIn: true,
    obstacle: { status: "blocked", reason, fix: "Remove enable_dns_support = false." },
  };
}
