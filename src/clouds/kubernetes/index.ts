import { hole } from "../../model/holes.js";
import type { ClusterObject } from "../../model/machine.js";
import { isList, isMap, Unknown, type Value } from "../../model/value.js";
import type { Stack } from "../../stack/stack.js";

export const objectTypes = ["kubernetes_manifest", "kubectl_manifest"];

function withHoles(value: Value): unknown {
  if (value instanceof Unknown) return hole(value);
  if (isList(value)) return value.map(withHoles);
  if (!isMap(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withHoles(item)]));
}

export function clusterObjectsIn(stack: Stack): ClusterObject[] {
  return stack.ofType(...objectTypes).flatMap((resource) => {
    const attribute = resource.type === "kubernetes_manifest" ? "manifest" : "yaml_body";
    const value = resource.get(attribute);
    const body = isMap(value) ? (withHoles(value) as Record<string, unknown>) : value;
    if (!isMap(value) && typeof value !== "string" && !(value instanceof Unknown)) return [];
    const { address, action } = resource;
    const site = { address, path: [attribute] };
    return [{ address, changes: action !== "no-op", body: body as ClusterObject["body"], site }];
  });
}
