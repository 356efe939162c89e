import type { FormatStep, MountStep } from "../../model/boot.js";
import { hasHole, holesIn } from "../../model/holes.js";
import type { Volume } from "../../model/machine.js";
import type { Instance } from "../../model/model.js";
import { memoize } from "../../support/collections.js";
import { listOf } from "../../support/words.js";

/** A step that formats or mounts, with the data volumes that its device may be. */
export interface DiskUse {
  readonly step: FormatStep | MountStep;
  /** Empty for the root disk, an ephemeral disk or a network share. */
  readonly volumes: readonly Volume[];
  /** Whether the device is surely one of them. */
  readonly certain: boolean;
}

type Match = Omit<DiskUse, "step">;

const NONE: Match = { volumes: [], certain: true };
const LABEL = /^(?:(?:PART)?LABEL=|\/dev\/disk\/by-(?:part)?label\/)"?([^"]*)/;
const PLATFORM_LABEL = /^(?:ephemeral\d*|swap|config-2|cidata|cloudimg-rootfs|root|boot)$/i;
/** cloud-init also takes these without `/dev/`, and a partition as `vdb.1`. */
const KERNEL_NAME = /^(?:\/dev\/)?(?:(?:s|v|xv|h)d([a-z]{1,2})|(nvme\d+)n\d+)(?:[.p]?\d+)?$/;
/** virtio shows the first 20 characters of an id, which is 17 without its dashes. */
const SERIAL_LENGTH = 17;

/** The kernel hands out these names in the order in which it finds disks. */
export function isKernelName(device: string): boolean {
  return KERNEL_NAME.test(device);
}

/** `f` for /dev/sdf and /dev/xvdf1, `nvme1` for /dev/nvme1n1. */
const slot = (name: string) => KERNEL_NAME.exec(name)?.slice(1).find(Boolean);
const isNvme = (name: string | undefined) => name?.startsWith("nvme");

/** The volumes that the machine has after the plan. */
export function attachedVolumes(instance: Instance): Volume[] {
  return instance.volumes.filter(({ fate }) => fate !== "deleted" && fate !== "detached");
}

function labelOf(step: FormatStep | MountStep): string | undefined {
  return step.kind === "format" ? step.label : LABEL.exec(step.device)?.[1];
}

const asWords = (text: string) => `-${text.toLowerCase()}-`.replace(/[^a-z0-9]+/g, "-");

/** `dev-state` and `volume.this["state"]` are both named after the label `state`. */
function isNamedAfter({ name, address }: Volume, label: string): boolean {
  const ending = asWords(label);
  return [name, address].some((text) => text !== undefined && asWords(text).endsWith(ending));
}

function isIdentifiedBy({ id, address, site }: Volume, device: string): boolean {
  if (hasHole(device)) {
    const sources = holesIn(device).flatMap(({ reference }) => (reference ? [reference] : []));
    if (sources.some((source) => source.address === address)) return true;
    if (sources.some((source) => source.address === site.address && source.path.length === 1)) return true;
  }
  if (!id) return false;
  const bare = (text: string) => text.replaceAll("-", "");
  return hasHole(id) ? device.includes(id) : bare(device).includes(bare(id).slice(0, SERIAL_LENGTH));
}

class Matcher {
  private readonly volumes: readonly Volume[];
  private readonly complete: boolean;
  private readonly scratch: readonly (string | undefined)[];

  constructor(
    instance: Instance,
    private readonly steps: readonly DiskUse["step"][],
  ) {
    this.volumes = attachedVolumes(instance);
    this.complete = instance.volumeGaps.length === 0;
    this.scratch = instance.scratchDevices?.map(slot) ?? [];
  }

  match(device: string): Match {
    const label = LABEL.exec(device)?.[1];
    return label === undefined || hasHole(label) ? this.byDevice(device) : this.byLabel(label);
  }

  private oneOf(volumes: readonly Volume[]): Match {
    return { volumes, certain: this.complete };
  }

  private byDevice(device: string): Match {
    const identified = this.volumes.filter((volume) => isIdentifiedBy(volume, device));
    if (identified.length > 0) return { volumes: identified, certain: true };
    if (device.startsWith("/dev/disk/by-id/")) return this.byUnmatchedSerial(device);
    if (hasHole(device)) return device.includes(":/") ? NONE : { volumes: this.volumes, certain: false };
    if (isKernelName(device)) return this.byKernelName(device);
    if (/^((PART)?UUID=|\/dev\/disk\/by-(part)?uuid\/)/.test(device)) return this.oneOf(this.volumes);
    // A logical volume, an array or a bus path may lie on any disk.
    return device.startsWith("/dev/") ? { volumes: this.volumes, certain: false } : NONE;
  }

  /** A computed serial is most likely cut from an id that is not known yet. A literal one cannot be a new volume's. */
  private byUnmatchedSerial(device: string): Match {
    const unnumbered = this.volumes.filter(({ id }) => !id || hasHole(id));
    const isVague = hasHole(device) ? unnumbered.length === 0 : device.includes("*");
    if (isVague) return { volumes: this.volumes, certain: false };
    const volumes = hasHole(device) ? unnumbered : unnumbered.filter(({ fate }) => fate !== "new");
    return { volumes, certain: this.complete && volumes.every(({ fate }) => fate === "new") };
  }

  /** A disk requested as `sdf` appears as `xvdf` or `vdf`, or under an NVMe name that says nothing. */
  private byKernelName(device: string): Match {
    const wanted = slot(device);
    const claimants = (name: string) => this.volumes.filter(({ devices }) => devices.map(slot).includes(slot(name)));
    const requested = claimants(device);
    if (requested.length > 0) return { volumes: requested, certain: true };
    if (wanted === "a" || wanted === "nvme0") return NONE;
    if (isNvme(wanted)) return { volumes: this.volumes, certain: this.complete && !this.scratch.some(isNvme) };
    if (this.scratch.includes(wanted)) return NONE;
    // Only one of the volumes that ask for a name can get it.
    const unplaced = this.volumes.filter(({ devices }) => devices.every((name) => claimants(name).length > 1));
    return unplaced.length > 0 ? this.oneOf(unplaced) : { volumes: this.volumes, certain: false };
  }

  private byLabel(label: string): Match {
    const known = this.known(label);
    if (known) return known;
    const others = this.steps.flatMap((step) => labelOf(step) ?? []).filter((other) => other !== label);
    const claimed = new Set(others.flatMap((other) => this.known(other)?.volumes ?? []));
    return this.oneOf(this.volumes.filter((volume) => !claimed.has(volume)));
  }

  /** Where a label is, by the step that writes it or by a volume's name. */
  private known(label: string): Match | undefined {
    const format = this.steps.find((step) => step.kind === "format" && step.label === label);
    const formatted = format && !LABEL.test(format.device) ? this.byDevice(format.device) : undefined;
    if (formatted?.certain && formatted.volumes.length <= 1) return formatted;
    const named = this.volumes.filter((volume) => isNamedAfter(volume, label));
    if (named.length > 0) return { volumes: named, certain: true };
    return PLATFORM_LABEL.test(label) ? NONE : undefined;
  }
}

/** In boot order. */
export const diskUses = memoize((instance: Instance): readonly DiskUse[] => {
  const steps = instance.boot.steps.filter((step) => step.kind === "format" || step.kind === "mount");
  const matcher = new Matcher(instance, steps);
  return steps.map((step) => {
    const { volumes, certain } = matcher.match(step.device);
    return { step, volumes, certain };
  });
});

/** Why the user data may mount, format or create more than the boot's steps show. */
export function userDataGap(instance: Instance): string | undefined {
  return instance.boot.gaps.find(({ origin }) => origin === "user-data")?.reason;
}

export function showVolumes(volumes: readonly Volume[], conjunction = "or"): string {
  const labels = volumes.map(({ label }) => label);
  return listOf(labels, 6, conjunction);
}
