import type { Connectivity } from "../../../model/network.js";
import type { Stack } from "../../../stack/stack.js";
import type { Launch } from "../launch.js";

export function connectivityIn(_stack: Stack): (launch: Launch) => Connectivity {
  return () => ({});
}
