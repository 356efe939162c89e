import { isRecord, own } from "../support/collections.js";
import { type ConfiguredModule, modulesIn, recordAt } from "./configuration.js";
import { replaceMasked } from "./masks.js";
import type { Plan } from "./plan.js";

/** What sensitive variables hold: their planned values, defaults and constant arguments. */
export function sensitiveInputs({ configuration, variables }: Plan): unknown[] {
  const inputs = (module: ConfiguredModule) =>
    Object.entries(module.variables).flatMap(([name, variable]) => {
      if (!isRecord(variable) || variable.sensitive !== true) return [];
      const given = module.call ? recordAt(module.call.expressions, name).constant_value : own(variables, name);
      return [given, variable.default];
    });
  return configuration ? modulesIn(configuration).flatMap(inputs) : [];
}

/** Every attribute value that the plan marks, whether a provider or a sensitive input caused the mark. */
export function sensitiveAttributes({ entries }: Plan): unknown[] {
  const found: unknown[] = [];
  const collect = (value: unknown, mask: unknown): void => {
    if (value == null) return;
    if (mask === true) found.push(value);
    else if (typeof mask === "object" && typeof value === "object")
      for (const key in mask)
        collect(own(value as Record<string, unknown>, key), (mask as Record<string, unknown>)[key]);
  };
  for (const entry of entries) {
    collect(entry.after, entry.sensitiveMask);
    collect(entry.before, entry.sensitiveBeforeMask);
  }
  return found;
}

const MASK_OF = { before: "before_sensitive", after: "after_sensitive", values: "sensitive_values" };

/** A plan's JSON with `placeholder` wherever the plan itself says that a value is sensitive. */
export function withoutSensitive(json: Record<string, unknown>, placeholder: string): unknown {
  const hide = (value: unknown) => (value == null ? null : placeholder);
  const visit = (node: unknown): unknown => {
    if (Array.isArray(node)) return node.map(visit);
    if (!isRecord(node)) return node;
    const copy = Object.fromEntries(Object.entries(node).map(([key, value]) => [key, visit(value)]));
    for (const [key, mask] of Object.entries(MASK_OF))
      if (key in node && mask in node) copy[key] = replaceMasked(copy[key], node[mask], hide);
    if (node.sensitive === true) for (const key of ["value", "default"]) if (key in node) copy[key] = hide(node[key]);
    return copy;
  };
  const declared = recordAt(recordAt(json.configuration, "root_module"), "variables");
  const variables = Object.entries(recordAt(json, "variables")).map(([name, variable]) => [
    name,
    recordAt(declared, name).sensitive === true ? { value: placeholder } : variable,
  ]);
  return visit("variables" in json ? { ...json, variables: Object.fromEntries(variables) } : json);
}
