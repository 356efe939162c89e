import type { Manifest } from "../model/manifest.js";
import { compareText, isRecord, unique } from "../support/collections.js";
import { inertJson } from "./text.js";

function block(open: string, lines: readonly string[], close: string, indent: string): string {
  if (lines.length === 0) return open + close;
  return `${open}\n${lines.map((line) => `${indent}  ${line}`).join(",\n")}\n${indent}${close}`;
}

function sortedList(items: readonly string[], indent: string): string {
  const lines = unique(items)
    .sort(compareText)
    .map((item) => inertJson(item));
  return block("[", lines, "]", indent);
}

function inline(record: object, keys: readonly string[]): string {
  const fields = keys.flatMap((key) =>
    isRecord(record) && record[key] !== undefined ? [`"${key}": ${inertJson(record[key])}`] : [],
  );
  return fields.length > 0 ? `{ ${fields.join(", ")} }` : "{}";
}

function table(entries: Readonly<Record<string, object>>, keys: readonly string[]): string {
  const sorted = Object.entries(entries).sort(([a], [b]) => compareText(a, b));
  const lines = sorted.map(([name, entry]) => `${inertJson(name)}: ${inline(entry, keys)}`);
  return block("{", lines, "}", "  ");
}

function agent({ installed, collections }: NonNullable<Manifest["ansibleInit"]>): string {
  const listed = collections ? [`"collections": ${sortedList(collections, "    ")}`] : [];
  return block("{", [`"installed": ${installed}`, ...listed], "}", "  ");
}

/** Sorted JSON with one account a line, so that a changed id is a one-line diff that shows the name. */
export function serializeManifest(manifest: Manifest): string {
  const { version, name, ids, os, users, groups, subuids, subgids, ansibleInit, files } = manifest;
  const sections = {
    version: `${version}`,
    name: inertJson(name),
    ids: ids && sortedList(ids, "  "),
    os: os && inline(os, ["id", "version", "variant"]),
    users: table(users, ["uid", "gid", "home"]),
    groups: table(groups, ["gid"]),
    subuids: subuids && table(subuids, ["start", "count"]),
    subgids: subgids && table(subgids, ["start", "count"]),
    ansibleInit: ansibleInit && agent(ansibleInit),
    files: files && sortedList(files, "  "),
  };
  const lines = Object.entries(sections).flatMap(([key, text]) => (text ? [`"${key}": ${text}`] : []));
  return `${block("{", lines, "}", "")}\n`;
}
