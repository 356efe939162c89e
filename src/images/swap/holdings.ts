import path from "node:path";
import { hasHole } from "../../model/holes.js";
import type { Volume } from "../../model/machine.js";
import type { Instance } from "../../model/model.js";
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

/** Kept volumes, apart from those declared to have no owners. */
export function holdingsOf(instance: Instance, settings: Settings): Holding[] {
  const kept = instance.volumes.filter(({ fate }) => fate === "kept");
  const mounts = kept.length > 0 ? mountsOf(instance) : [];
  return kept.flatMap((volume) => {
    const declared = declaredOwners(settings, volume);
    const own = mounts.filter((mount) => isSurely(mount) && mount.volumes[0] === volume);
    return declared?.length === 0
      ? []
      : [{ volume, declared, points: own.map(({ point }) => point).reverse(), mounts }];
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
export function showHolding({ volume, points }: Holding): string {
  return points[0] === undefined ? volume.label : `${volume.label} (${points[0]})`;
}

/** The tfcheck.yaml entries that would declare who owns these volumes. */
export function ownersSnippet(holdings: readonly Holding[], owners: readonly string[]): string {
  const list = owners.map((name) => JSON.stringify(name)).join(", ");
  const entries = holdings.map(({ volume }) => {
    const match = volume.name !== undefined && !hasHole(volume.name) ? volume.name : (volume.address ?? volume.label);
    return `  - { match: ${JSON.stringify(match)}, owners: [${list}] }`;
  });
  return ["volumes:", ...entries].join("\n");
}
