import type { Rule } from "../../src/model/rule.js";
import limits from "./limits.js";

export const rules: readonly Rule[] = [limits];
