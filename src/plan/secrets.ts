import { isRecord, own } from "../support/collections.js";
import { type ConfiguredModule, modulesIn, recordAt, referencesIn } from "./configuration.js";
import { replaceMasked } from "./masks.js";
import type { Plan } from "./plan.js";

/** What sensitive variables and outputs hold, as far as the plan's variables and constants show it. */
export function sensitiveInputs({ configuration, variables }: Plan): unknown[] {
  const given = ({ call, parent }: ConfiguredModule, name: string): unknown => {
    if (!call || !parent) return own(variables, name);
    const argument = recordAt(call.expressions, name);
    const passedOn = referencesIn(argument).flatMap((reference) => /^var\.([\w-]+)$/.exec(reference)?.[1] ?? []);
    return [argument.constant_value, ...passedOn.map((variable) => given(parent, variable))];
  };
  const marked = (blocks: Record<string, unknown>) =>
    Object.keys(blocks).filter((name) => recordAt(blocks, name).sensitive === true);
  return (configuration ? modulesIn(configuration) : []).flatMap((module) => [
    ...marked(module.variables).flatMap((name) => [given(module, name), recordAt(module.variables, name).default]),
    ...marked(module.outputs).map((name) => recordAt(recordAt(module.outputs, name), "expression").constant_value),
  ]);
}

export interface MarkedValue {
  readonly address: string;
  /** The attribute that it is, or lies within. */
  readonly name: string;
  readonly value: unknown;
}

/** Every value that the plan marks, whether a provider or a sensitive input caused the mark. */
export function sensitiveAttributes({ entries }: Plan): MarkedValue[] {
  const found: MarkedValue[] = [];
  const collect = (address: string, value: unknown, mask: unknown, name?: string): void => {
    if (value == null) return;
    if (mask === true) found.push({ address, name: name ?? "", value });
    else if (typeof mask === "object" && typeof value === "object")
      for (const key in mask)
        collect(
          address,
          own(value as Record<string, unknown>, key),
          (mask as Record<string, unknown>)[key],
          name ?? key,
        );
  };
  for (const { address, after, before, sensitiveMask, sensitiveBeforeMask } of entries) {
    collect(address, after, sensitiveMask);
    collect(address, before, sensitiveBeforeMask);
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
