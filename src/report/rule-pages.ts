import { existsSync } from "node:fs";
import { builtInRules } from "../../rules/index.js";
import { readText } from "../support/files.js";
import { packageFile } from "./package.js";

/** A built-in rule's page, as Markdown. */
export function rulePage(id: string): string | undefined {
  const file = packageFile(`rules/${id}.md`);
  return builtInRules.some((rule) => rule.id === id) && existsSync(file) ? readText(file) : undefined;
}
