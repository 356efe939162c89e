import type { Choice, Connectivity, Interface } from "../../../model/network.js";
import type { Path } from "../../../model/value.js";
import { knownText } from "../../../stack/read.js";
import type { Link, Resource, Stack } from "../../../stack/stack.js";
import { adjust, sampler, withBoundAddress } from "../../network/interfaces.js";
import {
  firstMaybe,
  follower,
  isManaged,
  isResolved,
  isResource,
  referrerIndex,
  type Target,
  targetsOf,
} from "../../network/links.js";
import { abridger, blockOf, labelOf, needsIn, orderingOf, siteIn, whyUnseen } from "../../network/parts.js";
import type { Launch } from "../launch.js";
import { groupsIn } from "./groups.js";
import { type Request, requestOf } from "./launched.js";
import { metadataService } from "./metadata.js";
import { GROUPS, groupLinks, INSTANCE, INTERFACES, SUBNETS, vpcOf } from "./references.js";
import { assignsIpv6, subnetsIn } from "./subnets.js";

const DEFAULT_SUBNET: Link = { kind: "outside", id: "of the default VPC" };
const AFTER_LAUNCH =
  "Set associate_public_ip_address = true as well, or bind the Elastic IP to an aws_network_interface that the instance is launched with.";

type Bound = Interface["boundPublicAddress"];

/** The guest's default route is on its primary interface, so no other is modelled. */
export function connectivityIn(stack: Stack): (launch: Launch) => Connectivity {
  const abridge = abridger(/(?:data\.)?\baws_(\w+)\./g);
  const subnetAt = subnetsIn(stack);
  const groupAt = groupsIn(stack);
  const binders = stack.ofType("aws_eip", "aws_eip_association");
  const paired = { onePerTarget: true };
  const pathTo = (binder: Resource, name: string) => [binder.type === "aws_eip" ? name : `${name}_id`];
  const onInterface = referrerIndex(
    binders,
    (binder) => [binder.link(pathTo(binder, "network_interface"), INTERFACES)],
    paired,
  );
  const onInstance = referrerIndex(
    binders,
    (binder) => {
      const direct = binder.link(pathTo(binder, "instance"), [INSTANCE]);
      const nic = pathTo(binder, "network_interface");
      return [direct.kind !== "unset" || isResolved(binder.link(nic, INTERFACES)) ? direct : instanceWith(binder, nic)];
    },
    paired,
  );
  const attachedGroups = referrerIndex(stack.ofType("aws_network_interface_sg_attachment"), (attachment) => {
    const owner = instanceWith(attachment, ["network_interface_id"]);
    return [owner.kind === "one" ? owner : attachment.link(["network_interface_id"], INTERFACES)];
  });

  function elasticIp(target: Target, late: boolean): Bound {
    const referrers = (late ? onInstance : onInterface)(target);
    const [binder] = referrers.sure;
    if (!binder) {
      const possible = firstMaybe(referrers);
      const uncertain = possible
        ? `${possible.address} may give it one`
        : whyUnseen("network interface", target, stack);
      return uncertain === undefined ? undefined : { label: "Elastic IP", uncertain };
    }
    const isLate = late && isResource(target) && target.isNew;
    return {
      label: binder.address,
      site: siteIn(binder),
      needs: isLate ? [{ address: binder.address, afterLaunch: AFTER_LAUNCH }] : needsIn(binder),
    };
  }

  function groupsFor(owner: Target, listed: readonly Link[], subnet: Link): Interface["groups"] {
    const [first, another] = targetsOf(subnet);
    const vpc = isResource(first) && (!another || isManaged(first)) ? vpcOf(first) : undefined;
    const fallback: Link =
      vpc?.kind === "one"
        ? vpc
        : { kind: "unknown", reason: "it is the default group of a VPC that the plan does not show" };
    const attachments = attachedGroups(owner);
    const added = attachments.sure.map((attachment) => attachment.link(["security_group_id"], GROUPS));
    const doubts: Link[] = firstMaybe(attachments) ? [{ kind: "unknown", reason: "another may be attached" }] : [];
    return [...(listed.length > 0 ? listed : [fallback]), ...added, ...doubts].map(groupAt);
  }

  const sample = sampler();
  const interfaceAt = follower((nic): Interface => {
    const unseen: Link = { kind: "unknown", reason: whyUnseen("network interface", nic, stack) ?? "" };
    const subnet = isResource(nic) ? nic.link(["subnet_id"], SUBNETS) : unseen;
    return {
      label: isResource(nic) ? blockOf(nic) : labelOf("network interface", nic),
      site: siteIn(nic),
      subnets: [subnetAt(subnet)],
      groups: groupsFor(nic, isResource(nic) ? groupLinks(nic, "security_groups") : [unseen], subnet),
      boundPublicAddress: elasticIp(nic, false),
      aliases: () => (isResource(nic) ? aliasesOf(nic) : []),
    };
  });

  function primaries(machine: Resource, request: Request): Choice<Interface>[] {
    const bound = machine.type === INSTANCE ? elasticIp(machine, true) : undefined;
    const automaticPublicAddress = request.publicAddress;
    if (request.existing) {
      const choice = withBoundAddress(sample(interfaceAt(request.existing)), bound);
      return [automaticPublicAddress === undefined ? choice : adjust(choice, () => ({ automaticPublicAddress }))];
    }
    return (request.subnets.length > 0 ? request.subnets : [DEFAULT_SUBNET]).map((subnet) => [
      {
        label: "primary interface",
        publicAddressSite: request.publicAddress === false ? request.site : undefined,
        subnets: [subnetAt(subnet)],
        groups: groupsFor(machine, request.groups, subnet),
        withoutIpv6: !request.ipv6 && subnet.kind === "one" && !assignsIpv6(subnet.resource),
        automaticPublicAddress,
        boundPublicAddress: bound,
      },
    ]);
  }

  return (launch) => ({
    placements: primaries(launch.machine, requestOf(launch)).map((choice) => [choice]),
    metadata: metadataService(launch),
    configDrive: false,
    aliases: () => aliasesOf(launch.machine),
    abridge,
    ...orderingOf(launch.machine, stack),
  });
}

const instanceWith = (resource: Resource, path: Path) =>
  resource.link(path, [INSTANCE], "primary_network_interface_id");

function aliasesOf(resource: Resource): string[] {
  const attributes = ["private_ip", "private_ips", "private_dns"];
  const known = [resource.get("private_ip"), resource.get("private_ips", 0)];
  return [
    ...attributes.map((name) => `${resource.address}.${name}`),
    ...known.flatMap((value) => knownText(value) ?? []),
  ];
}
