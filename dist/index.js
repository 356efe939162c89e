import { createRequire } from "node:module";

const bundle = createRequire(import.meta.url)("./tfcheck.cjs");
export const { InputError, Unknown, check, defineRule, exitStatus, formatReport, hasHole } = bundle.library();
