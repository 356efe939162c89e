import { hasHole } from "../model/holes.js";
import type { ImageRef, Machine, MachineImage, Metadata, Volume } from "../model/machine.js";
import type { Manifest } from "../model/manifest.js";
import type { Instance } from "../model/model.js";
import { Unknown } from "../model/value.js";
import { own } from "../support/collections.js";
import type { Change } from "./explanation.js";

const FATES = {
  kept: "is kept",
  new: "is created",
  deleted: "is deleted with the machine",
  detached: "is left behind, and the machine gets an empty one",
};

/** What the machine starts from, and how that differs from the one that is running. */
export function changesOf(instance: Instance): Change[] {
  const about = (subject: Change["subject"], details: readonly string[]) =>
    details.map((detail) => ({ subject, detail }));
  return [
    ...about("image", [imageChange(instance.image, instance.manifests)]),
    ...about("metadata", instance.metadata ? metadataChanges(instance.metadata) : []),
    ...about("user data", userDataChanges(instance)),
    ...about("volume", [...instance.volumes.map(volumeChange), ...instance.volumeGaps.map((gap) => `unknown: ${gap}`)]),
  ];
}

function imageName(image: ImageRef | Unknown, manifest?: Manifest): string {
  if (image instanceof Unknown) return `an unknown image (${image.reason})`;
  return image.name ?? manifest?.name ?? image.id ?? "an unknown image";
}

function imageChange(image: MachineImage, manifests: Instance["manifests"]): string {
  const after = imageName(image.after, manifests.after);
  if (!image.before) return after;
  const before = imageName(image.before, manifests.before);
  if (image.rejectedRebuild)
    return `stays ${before}: the cloud refuses to rebuild it as ${imageName(image.rejectedRebuild)}`;
  if (image.swapped instanceof Unknown) return `may change from ${before} to ${after}`;
  if (image.swapped) return `changes from ${before} to ${after}`;
  return `stays ${after}${image.ignored ? `; ignore_changes holds back ${imageName(image.ignored, manifests.ignored)}` : ""}`;
}

/** Keys only, since the values that the running machine has may be secrets. */
function metadataChanges({ entries, before }: Metadata): string[] {
  if (entries instanceof Unknown) return [`unknown: ${entries.reason}`];
  const keys = Object.keys(entries);
  if (!before) return keys.length > 0 ? [`sets ${keys.join(", ")}`] : [];
  const differing = keys.filter((key) => Object.hasOwn(before, key) && own(before, key) !== own(entries, key));
  const undecided = (key: string) => hasHole(own(entries, key) ?? "");
  const changes = Object.entries({
    adds: keys.filter((key) => !Object.hasOwn(before, key)),
    changes: differing.filter((key) => !undecided(key)),
    "may change": differing.filter(undecided),
    removes: Object.keys(before).filter((key) => !Object.hasOwn(entries, key)),
  }).flatMap(([verb, changed]) => (changed.length > 0 ? [`${verb} ${changed.join(", ")}`] : []));
  return changes.length > 0 || keys.length === 0 ? changes : ["is unchanged"];
}

function userDataChanges({ userData, boots, change }: Machine): string[] {
  if (userData.changedInPlace) return ["changes in place, so the new version does not run"];
  if (userData.content instanceof Unknown) return [`unknown: ${userData.content.reason}`];
  if (userData.content === null || change === "create") return [];
  return [boots ? "runs again from the start, on a fresh root disk" : "does not run again"];
}

function volumeChange({ label, fate, lateAttachment }: Volume): string {
  if (fate instanceof Unknown) return `${label} has an unknown fate: ${fate.reason}`;
  return `${label} ${FATES[fate]}${lateAttachment ? ", and attached only after the boot starts" : ""}`;
}
