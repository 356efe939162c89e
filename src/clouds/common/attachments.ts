// Volumes that are resources of their own, and the resources that attach them to machines.
import { hole, symbol } from "../../model/holes.js";
import type { Machine, Volume } from "../../model/machine.js";
import { type Path, Unknown } from "../../model/value.js";
import { knownText } from "../../stack/read.js";
import type { Resource, Stack } from "../../stack/stack.js";
import { groupBy, lazy, remember, unique } from "../../support/collections.js";

/** One provider's names for these things. */
export interface VolumeSchema {
  readonly machine: string;
  readonly volumes: readonly string[];
  readonly attachment: string;
  readonly device: string;
  readonly name: Path;
  /** The ids of the volumes that a machine had before the plan, by its own attributes. */
  heldInline(machine: Resource): string[];
}

export type Disks = Pick<Machine, "volumes" | "volumeGaps" | "scratchDevices">;

const ZONE = "availability_zone";
const FOLLOWS_MACHINE = {
  reason: "its availability_zone is read from the instance, so the plan replaces the volume too",
  fix: "Take the volume's availability_zone from the subnet or a variable, and set prevent_destroy on it.",
};

type Identity = Pick<Volume, "address" | "name" | "id" | "label" | "fate">;

export class Attachments {
  readonly #byMachine = new Map<Resource, Resource[]>();
  /** Attachments whose machine is one of several, and those that may belong to any. */
  readonly #possible = new Map<Resource, string[]>();
  readonly #unplaced: string[] = [];
  readonly #formerHolders = lazy(() => this.#findFormerHolders());

  constructor(
    private readonly stack: Stack,
    private readonly schema: VolumeSchema,
  ) {
    const formerly = lazy(() => groupBy(stack.ofType(schema.machine), (machine) => machine.before("id")));
    const doubts = new Map<readonly Resource[], string>();
    for (const attachment of stack.ofType(schema.attachment)) {
      const link = attachment.link(["instance_id"], [schema.machine]);
      if (link.kind === "unset" || link.kind === "outside") continue;
      const formerId = attachment.before("instance_id");
      const [former] = (formerId && formerly().get(formerId)) || [];
      const stays = former?.isNew && (link.kind !== "either" || link.resources.includes(former));
      const machine = link.kind === "one" ? link.resource : stays ? former : undefined;
      const doubt = `${attachment.address} may attach a volume to it`;
      if (machine) remember(this.#byMachine, machine, (): Resource[] => []).push(attachment);
      else if (link.kind === "either") doubts.set(link.resources, `${doubt}; the HCL would tell (--source)`);
      else if (link.kind === "unknown" && this.#unplaced.length === 0) this.#unplaced.push(`${doubt}: ${link.reason}`);
    }
    for (const [machines, doubt] of doubts)
      for (const machine of machines) remember(this.#possible, machine, (): string[] => []).push(doubt);
  }

  attachedTo(machine: Resource, boots: boolean): Volume[] {
    return (this.#byMachine.get(machine) ?? []).flatMap((attachment) => {
      const device = knownText(attachment.get(this.schema.device)) ?? knownText(attachment.before(this.schema.device));
      const site = { address: attachment.address };
      const lateAttachment = attachment.isNew && boots ? site : undefined;
      const volume = {
        ...this.identify(attachment, ["volume_id"]),
        devices: device ? [device] : [],
        site,
        lateAttachment,
      };
      return [...this.#replacedWith(machine, volume), volume];
    });
  }

  /** The old volume, when the plan replaces it only because a new machine's zone is not known. */
  #replacedWith(machine: Resource, { address, name, label, devices }: Volume): Volume[] {
    const volume = machine.action === "replace" && address ? this.stack.resource(address) : undefined;
    if (volume?.action !== "replace" || !(volume.planned(ZONE) instanceof Unknown)) return [];
    const zone = volume.link([ZONE], [this.schema.machine], ZONE);
    if (zone.kind !== "one" && zone.kind !== "either") return [];
    const site = { address: volume.address, path: [ZONE] };
    return [{ address, name, label, devices, fate: "deleted", loss: FOLLOWS_MACHINE, site }];
  }

  gapsOf(machine: Resource): string[] {
    return [...(this.#possible.get(machine) ?? []), ...this.#unplaced];
  }

  /** The volume that an attribute names. */
  identify(holder: Resource, path: Path): Identity {
    const link = holder.link(path, this.schema.volumes);
    if (link.kind === "one") return this.#describe(link.resource);
    if (link.kind === "outside") return { id: link.id, label: link.id, fate: "kept" };
    const label = `of ${holder.address}`;
    // Only ids that are unknown leave a choice, and a volume that exists has a known one.
    if (link.kind === "either" && link.resources.every(({ isNew }) => isNew)) return { label, fate: "new" };
    return { label, fate: new Unknown(link.kind === "unknown" ? link.reason : `the volume ${label} is not known`) };
  }

  /** The other machine that had one of these volumes, as when a machine is renamed with no `moved` block. */
  predecessorOf(machine: Resource, volumes: readonly Volume[]): Resource | undefined {
    if (machine.action !== "create") return undefined;
    const kept = volumes.filter(({ fate }) => fate === "kept");
    return kept.map(({ id }) => this.#formerHolders().get(id)).find((holder) => holder !== undefined);
  }

  #describe(linked: Resource): Identity {
    const name = knownText(linked.get(...this.schema.name));
    const volume = linked.id === undefined && linked.action === "read" ? (this.#managedNamed(name) ?? linked) : linked;
    const id = linked.id ?? hole(symbol({ address: linked.address, path: ["id"] }));
    return { address: volume.address, name, id, label: name ?? volume.address, fate: volume.isNew ? "new" : "kept" };
  }

  /** A data source that is read during apply usually waits for the volume that it looks up. */
  #managedNamed(name: string | undefined): Resource | undefined {
    return name === undefined ? undefined : this.stack.find(this.schema.volumes, String(this.schema.name[0]), name);
  }

  #findFormerHolders(): Map<unknown, Resource> {
    const { stack, schema } = this;
    const ever = (type: string) => [...stack.ofType(type), ...stack.removed(type)].filter((one) => one.before("id"));
    const machines = ever(schema.machine);
    const byId = new Map(machines.map((machine) => [machine.before("id"), machine]));
    const holders = new Map<unknown, Resource>();
    for (const machine of machines) for (const id of unique(schema.heldInline(machine))) holders.set(id, machine);
    for (const attachment of ever(schema.attachment)) {
      const machine = byId.get(attachment.before("instance_id"));
      const leaves = attachment.action !== "no-op";
      if (machine && leaves) holders.set(attachment.before("volume_id"), machine);
    }
    return holders;
  }
}
