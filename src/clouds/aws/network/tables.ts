// Which route table a subnet uses, and what is in it.
import type { Choice, Gateway, Obstacle, Route, RouteTable, Scope } from "../../../model/network.js";
import { type Path, Unknown } from "../../../model/value.js";
import { readBlocks, readFlag, readText } from "../../../stack/read.js";
import type { Link, Resource, Stack } from "../../../stack/stack.js";
import {
  everyReferrer,
  firstMaybe,
  follower,
  isManaged,
  isResource,
  keyOf,
  linkTo,
  mapChoice,
  referrerIndex,
  type Target,
  targetsOf,
} from "../../network/links.js";
import {
  deadEnd,
  hclBlock,
  idOf,
  labelOf,
  needsIn,
  readScopes,
  siteIn,
  UNKNOWN_SCOPE,
  unknownBecause,
  whyNotFresh,
  whyUnseen,
} from "../../network/parts.js";
import { servedBy } from "./endpoints.js";
import { prefixList } from "./groups.js";
import { ENDPOINTS, linkOrVpc, SUBNETS, TABLES, VPCS, vpcOf } from "./types.js";

const ROUTE = "aws_route";
const ASSOCIATION = "aws_route_table_association";
const INLINE_DESTINATIONS = ["cidr_block", "ipv6_cidr_block", "destination_prefix_list_id"];
const DESTINATIONS = ["destination_cidr_block", "destination_ipv6_cidr_block", "destination_prefix_list_id"];

type GatewayOf = (owner: Resource, at: Path) => Choice<Gateway>;

const toTable = (resource: Resource, attribute = "route_table_id") =>
  linkOrVpc(resource, [attribute], TABLES, "default_route_table_id", "main_route_table_id");

export function tablesIn(stack: Stack, gatewayOf: GatewayOf): (subnet: Target) => Choice<RouteTable> {
  const paired = { onePerTarget: true };
  const associationsOf = referrerIndex(
    stack.ofType(ASSOCIATION),
    (association) => [association.link(["subnet_id"], SUBNETS)],
    paired,
  );
  const mainAssociationsOf = referrerIndex(
    stack.ofType("aws_main_route_table_association"),
    (association) => [vpcOf(association)],
    paired,
  );
  const detached = new Set(
    stack
      .removed(ASSOCIATION)
      .filter(({ action }) => action === "delete")
      .map((gone) => gone.before("subnet_id")),
  );
  const tableAt = contentsIn(stack, gatewayOf);
  const through = (association: Resource) =>
    mapChoice(tableAt(toTable(association)), (table) => [
      { ...table, needs: [...(table.needs ?? []), ...needsIn(association)] },
    ]);

  function mainTable(vpc: Target, subnet: Target): Choice<RouteTable> {
    const associations = mainAssociationsOf(vpc);
    if (associations.sure[0]) return through(associations.sure[0]);
    const label = labelOf("subnet", subnet);
    if (!isResource(vpc) || firstMaybe(associations))
      return [unseenTable(label, "it uses the main table of a VPC that the plan does not show")];
    const block = hclBlock(`resource "${ASSOCIATION}" "this"`, {
      subnet_id: idOf(subnet),
      route_table_id: "ROUTE_TABLE_ID",
    });
    return mapChoice(tableAt(linkTo(vpc)), (table) => {
      if (table.missing.status === "unknown") return [table];
      const reason = `${label} is associated with no route table, and ${table.missing.reason}`;
      const fix = `Associate the subnet with a table that has a default route:\n${block}`;
      return [{ ...table, missing: { status: "blocked", reason, fix, site: siteIn(subnet) } }];
    });
  }

  return (subnet) => {
    const associations = associationsOf(subnet);
    if (associations.sure[0]) return through(associations.sure[0]);
    const possible = firstMaybe(associations);
    let unseen = detached.has(keyOf(subnet) ?? "") ? undefined : whyNotFresh("subnet", subnet, stack);
    if (possible) unseen = `the inputs do not show whether ${possible.address} is its association`;
    if (!isResource(subnet) || unseen || subnet.type === "aws_default_subnet")
      return [
        unseenTable(
          labelOf("subnet", subnet),
          unseen ?? "it is a default subnet",
          isResource(subnet) ? localRoutes(vpcOf(subnet)) : [],
        ),
      ];
    return mapChoice(targetsOf(vpcOf(subnet)), (vpc) => mainTable(vpc, subnet));
  };
}

function unseenTable(subnet: string, why: string, routes: readonly Route[] = []): RouteTable {
  return {
    label: `route table of ${subnet}`,
    routes,
    missing: unknownBecause(`the route table of ${subnet} cannot be seen (${why})`),
  };
}

function localRoutes(link: Link): Route[] {
  const via: Choice<Gateway> = [{ kind: "local", label: "the VPC" }];
  const known = link.kind === "one" ? readScopes(link.resource, ["cidr_block"], ["ipv6_cidr_block"]) : [];
  // Further blocks can be added to a VPC at any time.
  const complete = link.kind === "one" && link.resource.isNew && known.length > 0;
  return [...known, ...(complete ? [] : [UNKNOWN_SCOPE])].map((to) => ({ to, via }));
}

/** A link to a VPC stands for the table that it was created with. */
function contentsIn(stack: Stack, gatewayOf: GatewayOf): (link: Link) => Choice<RouteTable> {
  const paired = { onePerTarget: true };
  const routesOf = referrerIndex(stack.ofType(ROUTE), (route) => [toTable(route)], paired);
  const adoptersOf = referrerIndex(
    stack.ofType("aws_default_route_table"),
    (table) => [table.link(["default_route_table_id"], VPCS, "default_route_table_id")],
    paired,
  );
  const propagationsOf = referrerIndex(stack.ofType("aws_vpn_gateway_route_propagation"), (propagation) => [
    toTable(propagation),
  ]);
  const blocksOf = referrerIndex(stack.ofType("aws_vpc_ipv4_cidr_block_association"), (block) => [vpcOf(block)]);
  const endpointRoutes = endpointRoutesIn(stack);

  function separateRoutes(table: Target): Route[] {
    return everyReferrer(routesOf(table)).flatMap(({ resource, uncertain }) =>
      destinations(resource, [], DESTINATIONS).map((to) => ({
        to,
        via: gatewayOf(resource, []),
        needs: needsIn(resource),
        uncertain,
        caveat: overwritten(resource, table),
      })),
    );
  }

  function whyOpen(table: Target, isVpc: boolean): string | undefined {
    if (isVpc)
      return firstMaybe(adoptersOf(table)) || (isResource(table) && table.type === "aws_default_vpc")
        ? "it may have been changed"
        : whyNotFresh("VPC", table, stack);
    const propagated =
      everyReferrer(propagationsOf(table)).length > 0 ||
      (isManaged(table) && table.get("propagating_vgws", 0) !== null);
    return propagated ? "a VPN gateway propagates routes to it" : whyUnseen("route table", table, stack);
  }

  return follower((target): RouteTable => {
    const vpcGiven = isResource(target) && VPCS.includes(target.type);
    const table = (vpcGiven && adoptersOf(target).sure[0]) || target;
    const isVpc = vpcGiven && table === target;
    const label = isVpc ? `the main route table of ${labelOf("VPC", table)}` : labelOf("route table", table);
    const vpc: Link = vpcGiven ? linkTo(target) : isResource(table) ? vpcOf(table) : { kind: "unset" };
    const extraBlocks = everyReferrer(blocksOf(targetsOf(vpc)[0])).flatMap(({ resource }) =>
      readScopes(resource, ["cidr_block"]),
    );
    const owners = table === target ? [table] : [table, target];
    const routes: Route[] = [
      ...localRoutes(vpc),
      ...extraBlocks.map((to): Route => ({ to, via: [{ kind: "local", label: "the VPC" }] })),
      ...owners.flatMap(separateRoutes),
      ...(isManaged(table) && !isVpc ? inlineRoutes(table, stack, gatewayOf) : []),
      ...endpointRoutes(owners, targetsOf(vpc)[0]),
    ];
    const open = whyOpen(table, isVpc);
    const missing = open
      ? unknownBecause(`the routes of ${label} cannot all be seen (${open})`)
      : noRoute(label, table, isVpc);
    return { label, site: siteIn(table), needs: isVpc ? [] : needsIn(table), routes, missing };
  });
}

function noRoute(label: string, table: Target, isVpc: boolean): Obstacle {
  const target = { nat_gateway_id: "NAT_GATEWAY_ID" };
  const block =
    isManaged(table) && table.configures("route")
      ? hclBlock("route", { cidr_block: '"0.0.0.0/0"', ...target })
      : hclBlock(`resource "${ROUTE}" "default"`, {
          route_table_id: isVpc ? idOf(table).replace(/id$/, "default_route_table_id") : idOf(table),
          destination_cidr_block: '"0.0.0.0/0"',
          ...target,
        });
  const fix = `Add a default route to ${label}: to a NAT gateway in a public subnet or, from a public subnet, to the internet gateway (gateway_id).\n${block}`;
  return { status: "blocked", reason: `${label} has no route to it`, fix };
}

function destinations(owner: Resource, at: Path, [ipv4 = "", ipv6 = "", list = ""]: readonly string[]): Scope[] {
  const all = [
    ...readScopes(owner, [...at, ipv4], [...at, ipv6]),
    ...prefixList(owner.link([...at, list], ENDPOINTS, "prefix_list_id")),
  ];
  const known = all.filter(({ kind }) => kind !== "unknown");
  return known.length > 0 ? known : [UNKNOWN_SCOPE];
}

function overwritten(route: Resource, table: Target): Obstacle | undefined {
  if (!isManaged(table) || !table.configures("route")) return undefined;
  return {
    status: "doubtful",
    reason: `the inline routes of ${table.address} remove ${route.address} on the next apply`,
    fix: "Write all of the table's routes inline, or all of them as separate resources.",
    site: siteIn(route),
  };
}

function inlineRoutes(table: Resource, stack: Stack, gatewayOf: GatewayOf): Route[] {
  const blocks = readBlocks(table, "route");
  if (blocks instanceof Unknown)
    return [{ to: UNKNOWN_SCOPE, via: [deadEnd(`the routes of ${table.address}`, unknownBecause(blocks.reason))] }];
  // State mirrors the live routes, those that this plan removes or changes included.
  const separate =
    table.isNew || table.configures("route")
      ? []
      : [...stack.removed(ROUTE).filter(({ action }) => action === "delete"), ...stack.ofType(ROUTE)];
  const mirrored = new Set(
    separate
      .filter((route) => route.before("route_table_id") === table.id)
      .flatMap((route) => DESTINATIONS.map((name) => route.before(name) || []))
      .flat(),
  );
  return blocks
    .filter((at) => !INLINE_DESTINATIONS.some((name) => mirrored.has(table.get(...at, name))))
    .flatMap((at) => destinations(table, at, INLINE_DESTINATIONS).map((to) => ({ to, via: gatewayOf(table, at) })));
}

/** Gateway endpoints serve the tables that they name. Interface endpoints take over names in the whole VPC. */
function endpointRoutesIn(stack: Stack): (tables: readonly Target[], vpc: Target) => Route[] {
  const endpoints = stack.ofType("aws_vpc_endpoint");
  const listing = referrerIndex(endpoints, (endpoint) => {
    const links = endpoint.links(["route_table_ids"], TABLES);
    const main = ["default_route_table_id", "main_route_table_id"].flatMap((by) =>
      endpoint.links(["route_table_ids"], VPCS, by),
    );
    const viaVpc = main.filter(({ kind }) => kind === "one");
    return viaVpc.length > 0 ? [...links.filter(({ kind }) => kind !== "unknown"), ...viaVpc] : links;
  });
  const associationsOf = referrerIndex(stack.ofType("aws_vpc_endpoint_route_table_association"), (association) => [
    toTable(association),
  ]);
  const privateNames = referrerIndex(
    endpoints.filter(
      (endpoint) => readFlag(endpoint, "private_dns_enabled") && readText(endpoint, "vpc_endpoint_type") !== "Gateway",
    ),
    (endpoint) => [vpcOf(endpoint)],
  );
  const route = (endpoint: Target, uncertain: boolean, ...needed: Target[]): Route => ({
    to: isResource(endpoint) ? servedBy(endpoint) : UNKNOWN_SCOPE,
    via: [{ kind: "exit", label: labelOf("endpoint", endpoint) }],
    needs: needsIn(endpoint, ...needed),
    uncertain,
  });
  return (tables, vpc) => [
    ...tables
      .flatMap((table) => everyReferrer(listing(table)))
      .map(({ resource, uncertain }) => route(resource, uncertain)),
    ...tables
      .flatMap((table) => everyReferrer(associationsOf(table)))
      .flatMap(({ resource, uncertain }) => {
        const candidates = targetsOf(resource.link(["vpc_endpoint_id"], ENDPOINTS));
        return candidates.map((endpoint) => route(endpoint, uncertain || candidates.length > 1, resource));
      }),
    ...everyReferrer(privateNames(vpc)).map(({ resource }) => route(resource, true)),
  ];
}
