import type { Rule } from "../../src/model/rule.js";
import pinConflict from "./pin-conflict.js";
import uidShift from "./uid-shift.js";
import uidUnpinned from "./uid-unpinned.js";
import uidUnverified from "./uid-unverified.js";

export const rules: readonly Rule[] = [uidShift, uidUnverified, uidUnpinned, pinConflict];
