import type { Choice, Connectivity, Interface, MetadataService } from "../../../model/network.js";
import { type Path, Unknown } from "../../../model/value.js";
import { knownText, readBlocks, readFlag, readText } from "../../../stack/read.js";
import type { Link, Resource, Stack } from "../../../stack/stack.js";
import { adjust, withBoundAddress } from "../../network/interfaces.js";
import { firstMaybe, referrerIndex } from "../../network/links.js";
import { abridger, orderingOf, siteIn } from "../../network/parts.js";
import { floatingIpsIn } from "./floating-ips.js";
import { groupsIn } from "./groups.js";
import { ignoredGroups } from "./ignored-groups.js";
import { addressingOn, narrowTo, networksIn, securityOn } from "./networks.js";
import { DEFAULT_GROUP, type Port, portsIn } from "./ports.js";
import { subnetsIn } from "./subnets.js";
import { GROUPS, INSTANCE, NETWORKS, PORTS } from "./types.js";

const METADATA: MetadataService = {
  overIpv6: {
    status: "doubtful",
    reason: "the machine has only IPv6, over which only some clouds and images reach the service",
  },
  driveFix: "Or set config_drive = true on the instance, so that it needs no metadata service.",
};
const ATTACHMENT = "openstack_compute_interface_attach_v2";
const CHOSEN_BY_CLOUD: Link = { kind: "outside", id: "that the cloud picks" };

export function connectivityIn(stack: Stack): (instance: Resource) => Connectivity {
  const abridge = abridger(/(?:data\.)?openstack_(?:networking|compute)_(\w+)_v2\./g);
  const subnetAt = subnetsIn(stack);
  const groupAt = groupsIn(stack);
  const networkAt = networksIn(stack, subnetAt);
  const { onPort, onInstance: floatingIpOf } = floatingIpsIn(stack);
  const portAt = portsIn(stack, { subnetAt, networkAt, groupAt, floatingIpOf: onPort });
  const attachmentsOf = referrerIndex(
    stack.ofType(ATTACHMENT),
    (attachment) => [attachment.link(["instance_id"], [INSTANCE])],
    { onePerTarget: true },
  );

  /** A port that Nova makes, which gets the instance's own groups. */
  function onNetwork(instance: Resource, link: Link, listed: readonly Link[], address?: string | Unknown): Interface {
    const networks = networkAt(link);
    const { subnets, unusable } = addressingOn(networks);
    const secured = securityOn(networks);
    const doubts: Link[] = secured instanceof Unknown ? [{ kind: "unknown", reason: secured.reason }] : [];
    const groups =
      secured === false ? undefined : [...(listed.length > 0 ? listed : [DEFAULT_GROUP]), ...doubts].map(groupAt);
    const label = `interface on ${networks[0].label}`;
    const refusal =
      secured === false && instance.isNew ? groupsRefused(instance, listed, networks[0].label) : undefined;
    return {
      label,
      subnets: narrowTo(subnets, address),
      unusable: refusal ?? unusable,
      groups,
      automaticPublicAddress: false,
    };
  }

  function attachedLater(instance: Resource, attachment: Resource, listed: readonly Link[]): Choice<Interface> {
    const port = attachment.link(["port_id"], PORTS);
    const network = attachment.link(["network_id"], NETWORKS);
    const choice: Choice<Interface> =
      port.kind === "unset" || (port.kind === "outside" && network.kind !== "unset")
        ? [onNetwork(instance, network, listed)]
        : portAt(port);
    if (!attachment.isNew) return choice;
    const afterLaunch = `Replace ${attachment.address} with a network block on the instance.`;
    return adjust(choice, () => ({ late: true, needs: [{ address: attachment.address, afterLaunch }] }));
  }

  return (instance) => {
    const listed = instance.links(["security_groups"], GROUPS, "name");
    const ports: Choice<Port>[] = [];
    const fromBlock = (at: Path): Choice<Interface> => {
      const port = instance.link([...at, "port"], PORTS);
      if (port.kind === "unset")
        return [onNetwork(instance, networkOf(instance, at), listed, readText(instance, ...at, "fixed_ip_v4"))];
      const choice = portAt(port);
      ports.push(choice);
      // Once the instance exists, the provider applies its groups to every port.
      const added = instance.isNew || !instance.configures("security_groups") ? [] : listed.map(groupAt);
      return added.length > 0 ? adjust(choice, (nic) => ({ groups: nic.groups && [...nic.groups, ...added] })) : choice;
    };
    const blocks = readBlocks(instance, "network");
    const attachments = attachmentsOf(instance);
    const later = attachments.sure.map((attachment) => attachedLater(instance, attachment, listed));
    const unseen =
      blocks instanceof Unknown ? blocks.reason : firstMaybe(attachments) && "an interface may be attached later";
    const own = blocks instanceof Unknown ? [] : blocks.map(fromBlock);
    if (unseen)
      own.push([
        onNetwork(instance, { kind: "unknown", reason: unseen }, [...listed, { kind: "unknown", reason: unseen }]),
      ]);
    if (own.length === 0)
      own.push([
        readText(instance, "network_mode") === "none"
          ? noInterface(instance)
          : onNetwork(instance, CHOSEN_BY_CLOUD, listed),
      ]);
    const bound = floatingIpOf(instance);
    const placement = [...own, ...later].map((choice) => withBoundAddress(choice, bound));
    return {
      placements: [placement],
      metadata: METADATA,
      configDrive: readFlag(instance, "config_drive") ?? false,
      ignoredGroups: instance.isNew && listed.length > 0 ? ignoredGroups(instance, listed, ports) : undefined,
      aliases: () => aliasesOf(instance),
      abridge,
      ...orderingOf(instance, stack),
    };
  };
}

function networkOf(instance: Resource, at: Path): Link {
  const byId = instance.link([...at, "uuid"], NETWORKS);
  if (byId.kind !== "unset" && byId.kind !== "outside") return byId;
  const byName = instance.link([...at, "name"], NETWORKS, "name");
  // State holds both, and the name is the one that tfcheck.yaml can match.
  return byId.kind === "unset" || byName.kind === "outside" ? byName : byId;
}

function noInterface(instance: Resource): Interface {
  const fix = "Replace network_mode with a network block.";
  const reason = 'network_mode = "none" gives it no interface';
  return {
    label: "interface",
    subnets: [],
    unusable: { status: "blocked", reason, fix, site: siteIn(instance, "network_mode") },
  };
}

function groupsRefused(instance: Resource, listed: readonly Link[], network: string): Interface["unusable"] {
  if (listed.every((link) => link.kind === "unknown" || (link.kind === "outside" && link.id === "default")))
    return undefined;
  return {
    status: "blocked",
    refused: true,
    reason: `Nova refuses security_groups on ${network}, which has port_security_enabled = false`,
    fix: "Remove security_groups from the instance, or turn the network's port security on.",
    site: siteIn(instance, "security_groups"),
  };
}

function aliasesOf(instance: Resource): string[] {
  const known = [instance.get("access_ip_v4"), instance.get("network", 0, "fixed_ip_v4")].flatMap(
    (value) => knownText(value) ?? [],
  );
  return [`${instance.address}.access_ip_v4`, `${instance.address}.network`, ...known];
}
