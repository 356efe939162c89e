import type { InstanceKey } from "../source.js";
import { unescapeQuoted } from "../syntax/template.js";

const ESCAPES: Readonly<Record<string, string>> = {
  "\n": "\\n",
  "\r": "\\r",
  "\t": "\\t",
  '"': '\\"',
  "\\": "\\\\",
  "${": "$${",
  "%{": "%%{",
};
const STEP = /module\.([^.[]+)(?:\[(?:(\d+)|"((?:[^"\\]|\\.)*)")\])?(?:\.|$)/gy;

function escapeKey(found: string): string {
  const code = (found.codePointAt(0) ?? 0).toString(16);
  return ESCAPES[found] ?? (code.length > 4 ? `\\U${code.padStart(8, "0")}` : `\\u${code.padStart(4, "0")}`);
}

/** Spelt as a plan spells it. */
export function moduleAddress(parent: string, name: string, key: InstanceKey): string {
  const quoted = typeof key === "string" ? `"${key.replace(/["\\]|[$%]\{|(?! )[\p{C}\p{Z}]/gu, escapeKey)}"` : key;
  return `${parent && `${parent}.`}module.${name}${quoted === undefined ? "" : `[${quoted}]`}`;
}

export function moduleSteps(address: string): { name: string; key: InstanceKey }[] | undefined {
  const steps = [...address.matchAll(STEP)];
  if (steps.reduce((length, [whole]) => length + whole.length, 0) < address.length) return undefined;
  return steps.map(([, name = "", index, quoted]) => ({
    name,
    key: index === undefined ? quoted && unescapeQuoted(quoted) : Number(index),
  }));
}
