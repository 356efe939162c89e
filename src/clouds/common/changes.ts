import type { ImageRef, MachineChange } from "../../model/machine.js";
import { Unknown } from "../../model/value.js";
import type { Resource } from "../../stack/stack.js";

export function changeOf({ action }: Resource): MachineChange {
  return action === "create" || action === "replace" || action === "update" ? action : "none";
}

/** Ids decide where both are known, since a name can be given to another image. */
export function imagesDiffer(before: ImageRef | Unknown, after: ImageRef | Unknown): boolean | Unknown {
  if (before instanceof Unknown) return before;
  if (after instanceof Unknown) return after;
  if (before.id && after.id) return before.id !== after.id;
  if (before.name && after.name) return before.name !== after.name;
  return new Unknown("one image is known only by its id and the other only by its name");
}
