import { renderButane } from "../../guest/ignition/butane.js";
import { asHole } from "../../model/holes.js";
import type { UserData } from "../../model/machine.js";
import { isList, Unknown } from "../../model/value.js";
import type { Stack } from "../../stack/stack.js";

/**
 * User data that is an unrendered `ct_config` becomes the Ignition config that its Butane stands for. That is
 * equivalent to the provider's output but not the same bytes, so it says nothing of hash or size.
 */
export function withCtConfig(stack: Stack, content: UserData["content"]): UserData["content"] {
  const unknown = typeof content === "string" ? asHole(content) : content;
  const config = unknown instanceof Unknown ? stack.resource(unknown.reference?.address ?? "") : undefined;
  if (config?.type !== "data.ct_config") return content;
  const snippets = config.configures("snippets") === false ? [] : (config.get("snippets") ?? []);
  const documents = [config.get("content"), ...(isList(snippets) ? snippets : [snippets])];
  if (!documents.every((document) => typeof document === "string"))
    return documents.find((document) => document instanceof Unknown) ?? content;
  const [butane = "", ...rest] = documents;
  return renderButane(butane, rest);
}
