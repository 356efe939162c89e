// The playbooks that the Slurm appliance bakes into its images, which act on instance metadata.
import type { Step } from "../model/boot.js";
import { asHole } from "../model/holes.js";
import type { Metadata } from "../model/machine.js";
import { Unknown } from "../model/value.js";
import { own } from "../support/collections.js";
import { isInert } from "./unknowns.js";

const NFS_PORT = 2049;

function gatewayInit(gateway: string | undefined): Step[] {
  if (!gateway) return [];
  const certainty = isInert(gateway) ? "certain" : "conditional";
  return [
    {
      kind: "configure",
      stage: "gateway-init",
      origin: "metadata",
      key: "gateway_ip",
      certainty,
      setting: "gateway",
      by: "gateway_ip",
      hosts: [gateway],
    },
  ];
}

/** The playbook ends without an error when the mount fails, but the node then never joins its cluster. */
function computeInit(enabled = "", control: string | undefined): Step[] {
  if (!control || !(asHole(enabled) || /^(true|yes|on|1)$/i.test(enabled))) return [];
  return [
    {
      kind: "fetch",
      stage: "compute-init",
      origin: "metadata",
      key: "control_address",
      certainty: asHole(enabled) ? "conditional" : "certain",
      doubt: asHole(enabled)?.reason,
      what: "the NFS export /exports/cluster",
      program: "mount",
      purpose: "peer",
      target: { host: control, ports: [NFS_PORT], protocol: "tcp" },
    },
  ];
}

export function bakedSteps(metadata: Metadata | undefined): Step[] {
  const entries = metadata?.entries;
  if (!entries || entries instanceof Unknown) return [];
  return [
    ...gatewayInit(own(entries, "gateway_ip")),
    ...computeInit(own(entries, "compute"), own(entries, "control_address")),
  ];
}
