import type { Machine } from "../model/machine.js";
import type { Stack } from "../stack/stack.js";
import * as aws from "./aws/index.js";
import { objectTypes } from "./kubernetes/index.js";
import * as openstack from "./openstack/index.js";
import { isUnmodelledMachine } from "./unmodelled.js";

export { clusterObjectsIn } from "./kubernetes/index.js";

const ADAPTERS = [aws, openstack];

/** The resource types that rules judge. A plan without any needs no HCL. */
export const judgedTypes: ReadonlySet<string> = new Set([
  ...ADAPTERS.flatMap((adapter) => adapter.machineTypes),
  ...objectTypes,
]);

export function machinesIn(stack: Stack): Machine[] {
  return ADAPTERS.flatMap((adapter) => adapter.machinesIn(stack));
}

export function unmodelledIn(stack: Stack): { address: string; type: string }[] {
  return stack.resources
    .filter(({ type }) => isUnmodelledMachine(type))
    .map(({ address, type }) => ({ address, type }));
}
