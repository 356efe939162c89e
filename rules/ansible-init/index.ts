import type { Rule } from "../../src/model/rule.js";
import credential from "./credential.js";
import disabled from "./disabled.js";
import invalidCollection from "./invalid-collection.js";
import invalidKey from "./invalid-key.js";
import invalidPlaybook from "./invalid-playbook.js";
import missing from "./missing.js";
import notInImage from "./not-in-image.js";
import notRerun from "./not-rerun.js";
import order from "./order.js";
import playbookWithoutCollection from "./playbook-without-collection.js";
import unpinned from "./unpinned.js";

export const rules: readonly Rule[] = [
  missing,
  invalidKey,
  invalidCollection,
  invalidPlaybook,
  playbookWithoutCollection,
  order,
  disabled,
  notRerun,
  notInImage,
  credential,
  unpinned,
];
