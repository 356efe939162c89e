import path from "node:path";
import type { MountStep } from "../../model/boot.js";
import { hasHole } from "../../model/holes.js";
import type { Volume } from "../../model/machine.js";
import type { Instance, Model } from "../../model/model.js";
import type { Settings } from "../../model/settings.js";
import { memoize, remember, unique } from "../../support/collections.js";
import { matchesResource } from "../../support/glob.js";
import { type DiskUse, diskUses, showVolumes } from "./placement.js";

/** A mount point, with the volumes that may be behind it. */
interface Mount extends Omit<DiskUse, "step"> {
  readonly point: string;
  readonly isBind: boolean;
}

/** All that says who owns a volume's data. Volumes that are laid out alike share one, and what follows from it. */
export interface Layout {
  /** From tfcheck.yaml. */
  readonly declared?: readonly string[];
  /** Whether its name or a mount point ends in `state`. */
  readonly isState: boolean;
  /** All the machine's mounts, deepest first. */
  readonly mounts: readonly { readonly point: string; readonly shows: "volume" | "maybe" | "other" }[];
}

/** A kept volume. */
export interface Holding {
  readonly volume: Volume;
  /** Where it is surely mounted. */
  readonly mountPoint?: string;
  readonly layout: Layout;
}

export function isWithin(file: string, directory: string): boolean {
  return file === directory || file.startsWith(`${directory}/`);
}

const normalPoint = memoize(({ mountPoint }: MountStep) => path.posix.resolve(mountPoint));

function mountsOf(instance: Instance): Mount[] {
  const deepestFirst: Mount[] = [];
  for (const use of diskUses(instance)) {
    const { step } = use;
    if (step.kind !== "mount" || !/^\/./.test(step.mountPoint)) continue;
    // A bind mount shows whichever volume its source directory is on.
    const source = deepestFirst.find(({ point }) => isWithin(step.device, point));
    const { volumes, certain } = source ?? use;
    deepestFirst.unshift({ volumes, certain, isBind: source !== undefined, point: normalPoint(step) });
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

const layoutsUnder = memoize((_settings: Settings) => new Map<string, Layout>());
const endsInState = (text: string) => text.toLowerCase().endsWith("state");

/** The holding that the volumes in `group` make together. `volume` stands for them. */
function holdingOf(volume: Volume, group: readonly Volume[], all: readonly Mount[], settings: Settings): Holding {
  const mounts = all.map(({ point, volumes, certain }): Layout["mounts"][number] => {
    const shared = volumes.filter((one) => group.includes(one)).length;
    if (shared === 0) return { point, shows: "other" };
    return { point, shows: certain && shared === volumes.length ? "volume" : "maybe" };
  });
  const isState =
    group.every(({ name, label }) => endsInState(name ?? label)) ||
    mounts.some(({ point, shows }) => shows === "volume" && endsInState(point));
  const found = { declared: declaredOwners(settings, volume), isState, mounts };
  const layout = remember(layoutsUnder(settings), JSON.stringify(found), () => found);
  const mountPoint = mounts.findLast(({ shows }, at) => shows === "volume" && !all[at]?.isBind)?.point;
  return { volume, mountPoint, layout };
}

const holdingsUnder = memoize((settings: Settings) =>
  memoize((instance: Instance): readonly Holding[] => {
    const kept = instance.volumes.filter(({ fate }) => fate === "kept");
    const mounts = kept.length > 0 ? mountsOf(instance) : [];
    const holdings = kept.map((volume) => holdingOf(volume, [volume], mounts, settings));
    return holdings.filter(({ layout }) => layout.declared?.length !== 0);
  }),
);

/** Kept volumes, apart from those declared to have no owners. */
export function holdingsOf(instance: Instance, { settings }: Model): readonly Holding[] {
  return holdingsUnder(settings)(instance);
}

/** Kept volumes that user data does not tell apart, taken as one: what is mounted from either is kept all the same. */
export function jointHolding(instance: Instance, model: Model): Holding | undefined {
  const isVague = ({ declared, mounts }: Layout) => !declared && mounts.some(({ shows }) => shows === "maybe");
  const group = holdingsOf(instance, model).flatMap(({ volume, layout }) => (isVague(layout) ? [volume] : []));
  const [first] = group;
  if (!first || group.length === 1) return undefined;
  const either = { ...first, label: showVolumes(group) };
  return { ...holdingOf(either, group, mountsOf(instance), model.settings), mountPoint: undefined };
}

/** Whether user data mounts the volume somewhere that is not known. */
export function hasUnknownMount(instance: Instance, { volume }: Holding): boolean {
  return diskUses(instance).some(
    ({ step, volumes }) => step.kind === "mount" && hasHole(step.mountPoint) && volumes.includes(volume),
  );
}

/** "dev-state (/var/lib/state)". */
export function showHolding({ volume, mountPoint }: Holding): string {
  return mountPoint === undefined ? volume.label : `${volume.label} (${mountPoint})`;
}

/** The tfcheck.yaml entries that would declare who owns these volumes. */
export function ownersSnippet(holdings: readonly Holding[], owners: readonly string[]): string {
  const list = owners.map((name) => JSON.stringify(name)).join(", ");
  const entries = holdings.map(({ volume: { label, address = label } }) => {
    const match = hasHole(label) ? address : label;
    return `  - { match: ${JSON.stringify(match)}, owners: [${list}] }`;
  });
  return ["volumes:", ...entries].join("\n");
}
