import type { Rule } from "../../src/model/rule.js";
import missingSls from "./missing-sls.js";

export const rules: readonly Rule[] = [missingSls];
