// The library. Importing it prints nothing, reads no input and changes nothing in the process.
export { check } from "./engine/check.js";
export type { CheckOptions, VariableOption } from "./engine/options.js";
export type * from "./model/boot.js";
export { hasHole } from "./model/holes.js";
export type * from "./model/machine.js";
export type * from "./model/manifest.js";
export type { Instance, Model } from "./model/model.js";
export type * from "./model/network.js";
export type { Finding, Location, Report, Summary, Unchecked } from "./model/report.js";
export { defineRule, type Fault, type ResourceVerdict, type Rule, type Undecided, type Verdict } from "./model/rule.js";
export type * from "./model/settings.js";
export type { Site } from "./model/site.js";
export { Unknown, type Value } from "./model/value.js";
export type { FormatOptions } from "./report/context.js";
export { type Format, formatReport } from "./report/index.js";
export { exitStatus, type FailLevel, type Gate } from "./report/status.js";
export { InputError } from "./support/errors.js";
