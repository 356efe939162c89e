import type { Rule } from "../../src/model/rule.js";
import dropped from "./dropped.js";
import invalid from "./invalid.js";
import notRerun from "./not-rerun.js";
import pathConflict from "./path-conflict.js";

export const rules: readonly Rule[] = [invalid, notRerun, dropped, pathConflict];
