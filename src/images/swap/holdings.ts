import path from "node:path";
import { hasHole } from "../../model/holes.js";
import type { Volume } from "../../model/machine.js";
import type { Instance, Model } from "../../model/model.js";
import type { Settings } from "../../model/settings.js";
import { unique } from "../../support/collections.js";
import { matchesResource } from "../../support/glob.js";
import { isStatefulService, stateDirectories } from "../stateful.js";
import { type DiskUse, diskUses } from "./placement.js";

/** A mount point, with the volumes that may be behind it. */
interface Mount extends Omit<DiskUse, "step"> {
  readonly point: string;
}

/** A kept volume, and what says who owns its data. */
export interface Holding {
  readonly volume: Volume;
  /** Its label, or a glob that also fits the like volumes of other machines. */
  readonly title: string;
  /** From tfcheck.yaml. */
  readonly declared?: readonly string[];
  /** Where it is surely mounted. */
  readonly points: readonly string[];
  /** All the machine's mounts, deepest first. */
  readonly mounts: readonly Mount[];
}

/** Why an account owns data on a volume, or, when not `certain`, may. */
export interface Ownership {
  readonly certain: boolean;
  readonly because: string;
}

const FEW_MACHINES = 10;

const isWithin = (file: string, directory: string) => `${file}/`.startsWith(directory === "/" ? "/" : `${directory}/`);
const tidy = (file: string) => path.posix.resolve("/", file);

function mountsOf(instance: Instance): Mount[] {
  const deepestFirst: Mount[] = [];
  for (const { step, ...match } of diskUses(instance)) {
    if (step.kind !== "mount" || !step.mountPoint.startsWith("/")) continue;
    // A bind mount shows whichever volume its source directory is on.
    const source = deepestFirst.find(({ point }) => isWithin(step.device, point));
    deepestFirst.unshift({ ...(source ?? match), point: tidy(step.mountPoint) });
    deepestFirst.sort((a, b) => b.point.length - a.point.length);
  }
  return deepestFirst;
}

export function declaredOwners(settings: Settings, { address, name, label }: Volume): string[] | undefined {
  const entries = settings.volumes.filter(
    ({ match, owners }) => owners && matchesResource(match, { address, name: name ?? label }),
  );
  return entries.length > 0 ? unique(entries.flatMap(({ owners = [] }) => owners)) : undefined;
}

const isSurely = (mount: Mount) => mount.certain && mount.volumes.length === 1;

/** Findings group by their message, so in a large plan `node-7-scratch` on `node-7` is called `*-scratch`. */
function titleOf({ label }: Volume, { name, address }: Instance, { instances }: Model): string {
  if (instances.length <= FEW_MACHINES) return label;
  const key = address.endsWith("]") ? address.slice(address.lastIndexOf("[") + 1, -1).replaceAll('"', "") : undefined;
  for (const part of [name, key]) {
    const at = part ? label.lastIndexOf(part) : -1;
    const [head, tail] = [label.slice(0, at), label.slice(at + (part?.length ?? 0))];
    if (at >= 0 && label !== part && !/[a-z\d]/i.test(head.slice(-1) + tail.slice(0, 1))) return `${head}*${tail}`;
  }
  return label;
}

/** Kept volumes, apart from those declared to have no owners. */
export function holdingsOf(instance: Instance, model: Model): Holding[] {
  const kept = instance.volumes.filter(({ fate }) => fate === "kept");
  const mounts = kept.length > 0 ? mountsOf(instance) : [];
  return kept.flatMap((volume) => {
    const declared = declaredOwners(model.settings, volume);
    if (declared?.length === 0) return [];
    const points = mounts.filter((mount) => isSurely(mount) && mount.volumes[0] === volume).map(({ point }) => point);
    return [{ volume, title: titleOf(volume, instance, model), declared, points: points.reverse(), mounts }];
  });
}

function onVolume({ volume, mounts }: Holding, directory: string, what: string): Ownership[] {
  const mount = mounts.find(({ point }) => isWithin(tidy(directory), point));
  if (!mount?.volumes.includes(volume)) return [];
  const certain = isSurely(mount);
  return [{ certain, because: `its ${what} ${directory} ${certain ? "is" : "may be"} on the volume` }];
}

function isStateVolume({ volume, points }: Holding): boolean {
  return [volume.name ?? volume.label, ...points].some((text) => text.toLowerCase().endsWith("state"));
}

export function ownershipOf(holding: Holding, name: string, homes: readonly string[]): Ownership | undefined {
  if (holding.declared)
    return holding.declared.includes(name) ? { certain: true, because: "tfcheck.yaml declares it" } : undefined;
  const directories = unique([undefined, ...homes].flatMap((home) => stateDirectories(name, home)));
  const within = holding.points.filter((point) => directories.some((directory) => isWithin(point, directory)));
  const reasons = [
    ...homes.filter((home) => home.startsWith("/")).flatMap((home) => onVolume(holding, home, "home")),
    ...directories.flatMap((directory) => onVolume(holding, directory, "state directory")),
    ...within.map((point) => ({ certain: true, because: `${point} is within its state directory` })),
  ];
  if (isStatefulService(name) && isStateVolume(holding))
    reasons.push({ certain: true, because: "it is a stateful service, and this is a state volume" });
  return reasons.find(({ certain }) => certain) ?? reasons[0];
}

/** Whether user data mounts the volume somewhere that is not known. */
export function hasUnknownMount(instance: Instance, { volume }: Holding): boolean {
  return diskUses(instance).some(
    ({ step, volumes }) => step.kind === "mount" && hasHole(step.mountPoint) && volumes.includes(volume),
  );
}

/** "dev-state (/var/lib/state)". */
export function showHolding({ title, points }: Holding): string {
  return points[0] === undefined ? title : `${title} (${points[0]})`;
}

/** Evidence that names the volumes which `showHolding` does not. */
export function exactVolumes(holdings: readonly Holding[]): string[] {
  return holdings.flatMap(({ volume, title }) => (title === volume.label ? [] : [`the volume is ${volume.label}`]));
}

/** The tfcheck.yaml entries that would declare who owns these volumes. */
export function ownersSnippet(holdings: readonly Holding[], owners: readonly string[]): string {
  const list = owners.map((name) => JSON.stringify(name)).join(", ");
  const entries = holdings.map(({ volume, title }) => {
    const match = hasHole(title) ? (volume.address ?? title) : title;
    return `  - { match: ${JSON.stringify(match)}, owners: [${list}] }`;
  });
  return ["volumes:", ...entries].join("\n");
}
