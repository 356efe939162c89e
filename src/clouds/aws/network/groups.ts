// Security groups, with their rules in all three forms.
import type { Choice, Direction, Filter, FilterRule, Obstacle, Opening, Scope } from "../../../model/network.js";
import { type Path, Unknown } from "../../../model/value.js";
import { EVERYWHERE } from "../../../network/ranges.js";
import { readBlocks, readFlag, readText, readTexts } from "../../../stack/read.js";
import type { Link, Resource, Stack } from "../../../stack/stack.js";
import {
  everyReferrer,
  follower,
  isManaged,
  isResource,
  keyOf,
  referrerIndex,
  type Target,
} from "../../network/links.js";
import {
  ALL_PORTS,
  asProtocol,
  asScope,
  hclBlock,
  idOf,
  labelOf,
  needsIn,
  readPorts,
  readScopes,
  siteIn,
  UNKNOWN_SCOPE,
  whyNotFresh,
  whyUnseen,
} from "../../network/parts.js";
import { servedBy } from "./endpoints.js";
import { ENDPOINTS, GROUPS, linkOrVpc, VPCS, vpcOf } from "./types.js";

const OLD_RULE = "aws_security_group_rule";
const RULES = [OLD_RULE, "aws_vpc_security_group_egress_rule", "aws_vpc_security_group_ingress_rule"];
const BLOCKS = { outbound: "egress", inbound: "ingress" } as const;
const DIRECTIONS: readonly Direction[] = ["outbound", "inbound"];

/** A link to a VPC stands for its default group. */
export function groupsIn(stack: Stack): (link: Link) => Choice<Filter> {
  const toGroup = (rule: Resource) => [linkOrVpc(rule, ["security_group_id"], GROUPS, "default_security_group_id")];
  const rulesOf = referrerIndex(stack.ofType(...RULES), toGroup);
  const adoptersOf = referrerIndex(stack.ofType("aws_default_security_group"), (group) => [vpcOf(group)], {
    onePerTarget: true,
  });

  function separateRules(target: Target, inlineOwner?: Resource): FilterRule[] {
    return everyReferrer(rulesOf(target)).flatMap(({ resource, uncertain }) =>
      separateRule(resource, target).map((rule) => ({
        ...rule,
        uncertain: uncertain || rule.uncertain,
        caveat: overwritten(resource, rule.direction, inlineOwner),
      })),
    );
  }

  function ordinary(group: Target, more: readonly FilterRule[] = []): Filter {
    const label = labelOf("security group", group);
    const unseen = whyUnseen("security group", group, stack);
    const managed = isManaged(group) ? group : undefined;
    const inline = managed ? DIRECTIONS.flatMap((direction) => inlineRules(managed, direction, stack)) : [];
    return {
      label,
      site: siteIn(group),
      id: keyOf(group),
      rules: [...inline, ...separateRules(group, managed), ...more],
      gap: unseen && `the rules of ${label} cannot all be seen (${unseen})`,
      opening: (traffic) => opening(group, traffic),
    };
  }

  function defaultGroup(vpc: Resource): Filter {
    const {
      sure: [adopter],
      maybe,
    } = adoptersOf(vpc);
    if (adopter) return ordinary(adopter, separateRules(vpc));
    const label = `the default security group of ${vpc.address}`;
    const unseen =
      maybe.length > 0 || vpc.type !== "aws_vpc" ? "it may have been changed" : whyNotFresh("VPC", vpc, stack);
    const open = { label, allows: true, protocol: "any", ports: ALL_PORTS } as const;
    const initial: FilterRule[] = [
      { ...open, direction: "outbound", remotes: Object.values(EVERYWHERE).map((range) => ({ kind: "range", range })) },
      { ...open, direction: "inbound", remotes: [{ kind: "group", id: keyOf(vpc) }] },
    ];
    return {
      label,
      id: keyOf(vpc),
      rules: [...(unseen ? [] : initial), ...separateRules(vpc)],
      gap: unseen && `the rules of ${label} cannot be seen (${unseen})`,
      opening: () => "Give the machine a security group of its own that allows it.",
    };
  }

  return follower((group) => (isResource(group) && VPCS.includes(group.type) ? defaultGroup(group) : ordinary(group)));
}

function overwritten(rule: Resource, direction: Direction, group: Resource | undefined): Obstacle | undefined {
  const block = BLOCKS[direction];
  if (!group?.configures(block)) return undefined;
  return {
    status: "doubtful",
    reason: `only ${rule.address} allows it, and the inline ${block} of ${group.address} removes that rule on the next apply`,
    fix: `Write all of the group's ${block} rules inline, or all of them as separate resources.`,
    site: siteIn(rule),
  };
}

function inlineRules(group: Resource, direction: Direction, stack: Stack): FilterRule[] {
  const name = BLOCKS[direction];
  const blocks = readBlocks(group, name);
  const base = { label: `an ${name} rule of ${group.address}`, site: siteIn(group, name), direction, allows: true };
  if (blocks instanceof Unknown) return [{ ...base, protocol: blocks, ports: blocks, remotes: [UNKNOWN_SCOPE] }];
  const rules = blocks.map((at) => ({
    ...base,
    ...traffic(group, at, "protocol"),
    remotes: [...listedRemotes(group, at, group), ...group.links([...at, "security_groups"], GROUPS).flatMap(members)],
  }));
  if (group.isNew || group.configures(name)) return rules;
  // State mirrors the live rules, those that this plan removes or changes included.
  const going = [
    ...stack.removed(...RULES).filter(({ action }) => action === "delete"),
    ...stack.ofType(...RULES).filter(({ action }) => action === "update" || action === "replace"),
  ]
    .filter((rule) => rule.before("security_group_id") === group.id)
    .map(asItWas)
    .flatMap((rule) => separateRule(rule, group));
  return rules.map((rule) => ({
    ...rule,
    remotes: rule.remotes.filter((remote) => !going.some((gone) => covers(gone, rule, remote))),
  }));
}

const asItWas = (rule: Resource): Resource => ({
  ...rule,
  address: rule.address,
  type: rule.type,
  get: (...path) => rule.before(...path),
  link: (path) =>
    readText(asItWas(rule), ...path) === undefined ? { kind: "unset" } : { kind: "unknown", reason: "it is removed" },
  links: (path) =>
    readText(asItWas(rule), ...path, 0) === undefined ? [] : [{ kind: "unknown", reason: "it is removed" }],
});

function covers(gone: FilterRule, rule: FilterRule, remote: Scope): boolean {
  const same = (other: Scope) =>
    other.kind === "range" && remote.kind === "range"
      ? other.range.text === remote.range.text
      : other.kind !== "range" && remote.kind !== "range";
  return (
    gone.direction === rule.direction &&
    gone.protocol === rule.protocol &&
    `${gone.ports}` === `${rule.ports}` &&
    gone.remotes.some(same)
  );
}

function separateRule(rule: Resource, group: Target): FilterRule[] {
  const base = { label: rule.address, site: siteIn(rule), needs: needsIn(rule), allows: true };
  if (rule.type !== OLD_RULE) {
    const remotes = [
      ...readScopes(rule, ["cidr_ipv4"], ["cidr_ipv6"]),
      ...prefixList(rule.link(["prefix_list_id"], ENDPOINTS, "prefix_list_id")),
      ...members(rule.link(["referenced_security_group_id"], GROUPS)),
    ];
    return [
      {
        ...base,
        ...traffic(rule, [], "ip_protocol"),
        direction: rule.type.includes("egress") ? "outbound" : "inbound",
        remotes,
      },
    ];
  }
  const type = readText(rule, "type");
  const remotes = [...listedRemotes(rule, [], group), ...members(rule.link(["source_security_group_id"], GROUPS))];
  return DIRECTIONS.filter((direction) => type instanceof Unknown || type === BLOCKS[direction]).map((direction) => ({
    ...base,
    ...traffic(rule, [], "protocol"),
    direction,
    remotes,
    uncertain: type instanceof Unknown,
  }));
}

/** With every protocol, the ports are ignored. */
export function traffic(owner: Resource, at: Path, attribute: string): Pick<FilterRule, "protocol" | "ports"> {
  const protocol = asProtocol(readText(owner, ...at, attribute));
  const ports =
    protocol === "tcp" || protocol === "udp" ? readPorts(owner, [...at, "from_port"], [...at, "to_port"]) : undefined;
  return { protocol, ports: ports ?? ALL_PORTS };
}

function listedRemotes(owner: Resource, at: Path, group: Target): Scope[] {
  const blocks = ["cidr_blocks", "ipv6_cidr_blocks"].flatMap((name) => readTexts(owner, ...at, name));
  const self = readFlag(owner, ...at, "self");
  return [
    ...blocks.map(asScope),
    ...owner.links([...at, "prefix_list_ids"], ENDPOINTS, "prefix_list_id").flatMap(prefixList),
    ...(self ? [{ kind: "group", id: self === true ? keyOf(group) : undefined } as const] : []),
  ];
}

function members(link: Link): Scope[] {
  if (link.kind === "unset") return [];
  return [
    { kind: "group", id: link.kind === "one" ? keyOf(link.resource) : link.kind === "outside" ? link.id : undefined },
  ];
}

export function prefixList(link: Link): Scope[] {
  if (link.kind === "unset") return [];
  return [link.kind === "one" ? servedBy(link.resource) : UNKNOWN_SCOPE];
}

function opening(group: Target, { direction, protocol, ports: [first, last], remote }: Opening): string {
  const name = BLOCKS[direction];
  const ports = { from_port: first, to_port: last };
  // A separate rule beside inline ones would be removed again.
  if (isManaged(group) && group.configures(name)) {
    const cidrs = remote.family === 4 ? "cidr_blocks" : "ipv6_cidr_blocks";
    return `# in ${group.address}\n${hclBlock(name, { protocol: `"${protocol}"`, ...ports, [cidrs]: `["${remote.text}"]` })}`;
  }
  return hclBlock(`resource "aws_vpc_security_group_${name}_rule" "${protocol}_${first}"`, {
    security_group_id: idOf(group),
    ip_protocol: `"${protocol}"`,
    ...ports,
    [`cidr_ipv${remote.family}`]: `"${remote.text}"`,
  });
}
