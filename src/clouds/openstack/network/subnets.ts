import { hole } from "../../../model/holes.js";
import type {
  Choice,
  Gateway,
  NetworkName,
  Obstacle,
  Resolvers,
  Route,
  RouteTable,
  Subnet,
} from "../../../model/network.js";
import { type Path, Unknown } from "../../../model/value.js";
import { EVERYWHERE } from "../../../network/ranges.js";
import { readBlocks, readFlag, readNumber, readText, readTexts } from "../../../stack/read.js";
import type { Link, Resource, Stack } from "../../../stack/stack.js";
import { lazy, remember } from "../../../support/collections.js";
import {
  everyReferrer,
  follower,
  isManaged,
  isResource,
  type Referrers,
  referrerIndex,
  type Target,
  targetsOf,
} from "../../network/links.js";
import {
  asRange,
  asScope,
  deadEnd,
  labelOf,
  nameOf,
  needsIn,
  siteIn,
  UNKNOWN_SCOPE,
  unknownBecause,
  whyUnseen,
} from "../../network/parts.js";
import { type Gateways, gatewayOf, gatewaysIn } from "./gateways.js";
import { NETWORKS, SUBNETS } from "./types.js";

const SUBNET_ROUTE = "openstack_networking_subnet_route_v2";
const NO_RESOLVER = ["0.0.0.0", "::"];

export function subnetsIn(stack: Stack): (link: Link) => Choice<Subnet> {
  const gateways = gatewaysIn(stack);
  const routesOf = referrerIndex(stack.ofType(SUBNET_ROUTE), (route) => [route.link(["subnet_id"], SUBNETS)]);
  return follower((subnet): Subnet => {
    if (!isResource(subnet)) return outsideSubnet(subnet, {}, gateways, stack);
    const [network, another] = targetsOf(subnet.link(["network_id"], NETWORKS));
    const range = asRange(readText(subnet, "cidr"));
    const family = range?.family ?? (readNumber(subnet, "ip_version") === 6 ? 6 : 4);
    const dhcp = readFlag(subnet, "enable_dhcp") ?? true;
    const answering = new Map<string | undefined, Choice<Gateway>>();
    const gatewayAt = (address?: string) => remember(answering, address, () => gateways.at(subnet, address));
    const noDhcp = family === 4 ? withoutDhcp(subnet, dhcp) : undefined;
    return {
      label: subnet.address,
      site: siteIn(subnet),
      needs: needsIn(subnet),
      name: nameOf(subnet, "name"),
      network: another ? {} : nameOf(network, "name"),
      blocks: [{ family, range }],
      gateway: [gatewayOf(subnet)].find((address) => typeof address === "string"),
      filtersDhcp: family === 4 && dhcp !== false,
      // A subnet that is in use elsewhere is presumed to give out addresses.
      noDhcp: dhcp instanceof Unknown && !isManaged(subnet) ? undefined : noDhcp,
      tables: lazy(() => [offeredRoutes(subnet, family, routesOf(subnet), gatewayAt, stack)]),
      resolvers: lazy(() => resolversOf(subnet)),
      metadata: lazy(() => metadataWay(subnet, noDhcp, gateways)),
      gatewayAt,
    };
  });
}

/** A subnet of which nothing is known, except perhaps for a router that the plan joins it to. */
export function outsideSubnet(
  subnet: Target,
  network: NetworkName,
  gateways: Gateways | undefined,
  stack: Stack,
  noun = "subnet",
): Subnet {
  const label = labelOf(noun, subnet);
  const unseen = whyUnseen(noun, subnet, stack) ?? `the plan shows no IPv4 subnet of ${label}`;
  const missing = unknownBecause(`${unseen}, so its routes cannot be seen`);
  const routes: Route[] = gateways ? [{ to: { kind: "range", range: EVERYWHERE[4] }, via: gateways.at(subnet) }] : [];
  const joined = gateways && !("status" in gateways.router(subnet));
  const tables: Choice<RouteTable> = [{ label, routes: joined ? routes : [], missing }];
  const resolvers = { label, addresses: [], obstacle: unknownBecause(`${unseen}, so its resolvers cannot be seen`) };
  const obstacle = unknownBecause(`${unseen}, so its way to the metadata service cannot be seen`);
  return {
    label,
    name: nameOf(subnet, "name"),
    network,
    blocks: [{ family: 4 }],
    filtersDhcp: true,
    tables: () => tables,
    resolvers: () => resolvers,
    metadata: () => ({ label, obstacle: joined ? undefined : obstacle }),
  };
}

function withoutDhcp(subnet: Resource, dhcp: boolean | Unknown): Obstacle | undefined {
  if (dhcp === true) return undefined;
  const site = siteIn(subnet, "enable_dhcp");
  if (dhcp instanceof Unknown) return unknownBecause(`${subnet.address} may have DHCP off (${dhcp.reason})`, site);
  const reason = `${subnet.address} has enable_dhcp = false`;
  if (!isManaged(subnet)) return { status: "unknown", reason, fix: "config_drive = true would decide it", site };
  return {
    status: "doubtful",
    reason,
    fix: "Remove enable_dhcp = false, or set config_drive = true on the instance.",
    site,
  };
}

function metadataWay(subnet: Resource, noDhcp: Obstacle | undefined, gateways: Gateways) {
  const label = subnet.address;
  if (noDhcp) {
    const fix = noDhcp.status === "doubtful" ? "Remove enable_dhcp = false." : undefined;
    return {
      label,
      obstacle: { ...noDhcp, reason: `${noDhcp.reason}, and metadata relies on DHCP on most clouds`, fix },
    };
  }
  const router = gateways.router(subnet);
  if (!("status" in router)) return { label: router.address, site: siteIn(router), needs: needsIn(router) };
  if (router.status === "unknown") return { label, obstacle: router };
  const reason = `${router.reason}, and only some clouds serve metadata without one`;
  return { label, obstacle: { ...router, status: "doubtful" as const, reason } };
}

function resolversOf(subnet: Resource): Resolvers {
  const part = { label: `resolvers of ${subnet.address}`, site: siteIn(subnet, "dns_nameservers") };
  const listed = readTexts(subnet, "dns_nameservers");
  if (listed instanceof Unknown)
    return {
      ...part,
      addresses: [],
      obstacle: unknownBecause(`the resolvers of ${subnet.address} are unknown (${listed.reason})`),
    };
  const addresses = listed.filter((address) => address instanceof Unknown || !NO_RESOLVER.includes(address));
  if (addresses.length > 0) return { ...part, addresses };
  const fallback = listed.length > 0 ? "so only the image can supply one" : "and only some clouds supply their own";
  const reason = `${subnet.address} has no resolver in dns_nameservers, ${fallback}`;
  const fix =
    "Set dns_nameservers on the subnet. If the cloud or the image supplies resolvers, say `dns: provided` for the network in tfcheck.yaml.";
  return {
    ...part,
    addresses,
    obstacle: isManaged(subnet) ? { status: "doubtful", reason, fix } : unknownBecause(reason),
  };
}

/** The routes that a guest is handed, by DHCP or on its config drive. */
function offeredRoutes(
  subnet: Resource,
  family: 4 | 6,
  separate: Referrers,
  gatewayAt: (address?: string) => Choice<Gateway>,
  stack: Stack,
): RouteTable {
  const route = (owner: Resource, at: Path, uncertain: boolean): Route => {
    const hop = readText(owner, ...at, "next_hop") ?? "";
    const via =
      typeof hop === "string"
        ? gatewayAt(hop)
        : ([
            deadEnd(`gateway ${hole(hop)}`, unknownBecause(`the next hop of ${owner.address} cannot be followed`)),
          ] as const);
    return {
      to: asScope(readText(owner, ...at, "destination_cidr")),
      via,
      needs: owner === subnet ? [] : needsIn(owner),
      uncertain,
    };
  };
  const inline = readBlocks(subnet, "host_routes");
  const mirrored = isManaged(subnet) && subnet.configures("host_routes") === false;
  const gateway = gatewayOf(subnet);
  const routes: Route[] = [
    ...everyReferrer(separate).map(({ resource, uncertain }) => route(resource, [], uncertain)),
    ...(inline instanceof Unknown || mirrored ? [] : inline.map((at) => route(subnet, at, false))),
    ...(gateway === null
      ? []
      : [
          {
            to: { kind: "range", range: EVERYWHERE[family] } as const,
            via: defaultGateway(subnet, gateway, gatewayAt),
          },
        ]),
  ];
  if (inline instanceof Unknown && isManaged(subnet))
    routes.push({ to: UNKNOWN_SCOPE, via: [deadEnd("its host routes", unknownBecause(inline.reason))] });
  routes.push({ to: asScope(readText(subnet, "cidr")), via: [{ kind: "local", label: subnet.address }] });
  const unseen = whyUnseen("subnet", subnet, stack);
  const missing: Obstacle = unseen
    ? unknownBecause(`${subnet.address} has no gateway, but may have routes that cannot be seen (${unseen})`)
    : {
        status: "blocked",
        reason: `${subnet.address} has no_gateway = true, so the guest gets no default route`,
        fix: `Remove no_gateway and join the subnet to a router, or add an ${SUBNET_ROUTE} for ${EVERYWHERE[family].text}.`,
        site: siteIn(subnet, "no_gateway"),
      };
  return { label: subnet.address, site: siteIn(subnet), routes, missing };
}

function defaultGateway(
  subnet: Resource,
  gateway: string | Unknown | undefined,
  gatewayAt: () => Choice<Gateway>,
): Choice<Gateway> {
  const none = isManaged(subnet) ? readFlag(subnet, "no_gateway") : undefined;
  if (!(none instanceof Unknown && gateway === none)) return gatewayAt();
  return [deadEnd("gateway", unknownBecause(`${subnet.address} may have no gateway (${none.reason})`))];
}
