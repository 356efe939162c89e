import type { Connectivity } from "../../../model/network.js";
import type { Resource, Stack } from "../../../stack/stack.js";

export function connectivityIn(_stack: Stack): (instance: Resource) => Connectivity {
  return () => ({});
}
