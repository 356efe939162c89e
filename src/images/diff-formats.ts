import { createTwoFilesPatch } from "diff";
import { unique } from "../support/collections.js";
import { count, listOf } from "../support/words.js";
import { breaksOwnership, type IdChange, type ManifestDiff, showRange } from "./diff.js";
import { serializeManifest } from "./serialize.js";
import { inertJson, showName } from "./text.js";

const HEADINGS = ["ACCOUNT", "ID", "OLD", "NEW", "CHANGE", "STATEFUL", "OLD ID NOW BELONGS TO"];

function rowOf({ name, kind, change, before, after, takenBy, stateful }: IdChange): string[] {
  const [oldId, newId] = [before ? showRange(before) : "-", after ? showRange(after) : "-"];
  return [showName(name), kind, oldId, newId, change, stateful ? "yes" : "", takenBy ? showName(takenBy) : ""];
}

function aligned(rows: readonly string[][]): string[] {
  const widths = HEADINGS.map((_, at) => rows.reduce((width, row) => Math.max(width, row[at]?.length ?? 0), 0));
  const padded = (row: string[]) => row.map((cell, at) => cell.padEnd(widths[at] ?? 0));
  return rows.map((row) => padded(row).join("  ").trimEnd());
}

function verdict({ before, after, changes }: ManifestDiff): string {
  const images = `from ${showName(before.name)} to ${showName(after.name)}`;
  const broken = changes.filter(breaksOwnership);
  if (broken.length === 0) return `Every account keeps its ids ${images}.`;
  const accounts = (some: readonly IdChange[]) => unique(some.map(({ name }) => name)).length;
  const stateful = accounts(broken.filter((change) => change.stateful));
  const total = count(accounts(broken), "account loses its", "accounts lose their");
  return `${total} ids ${images} (${stateful} stateful).`;
}

function asTable(diff: ManifestDiff): string {
  const rows = diff.changes.length > 0 ? [...aligned([HEADINGS, ...diff.changes.map(rowOf)]), ""] : [];
  const omitted = listOf(diff.notCompared.map((kind) => `${kind}s`));
  const caveat = omitted ? [`Not compared, because a manifest leaves them out: ${omitted}.`] : [];
  return `${[...rows, verdict(diff), ...caveat].join("\n")}\n`;
}

function asUnified({ before, after }: ManifestDiff): string {
  const [oldText, newText] = [serializeManifest(before), serializeManifest(after)];
  if (oldText === newText) return "";
  const patch = createTwoFilesPatch("old", "new", oldText, newText, undefined, undefined, { context: 2 });
  return `--- ${showName(before.name)}\n+++ ${showName(after.name)}\n${patch.slice(patch.indexOf("@@"))}`;
}

function asJson({ before, after, changes, notCompared }: ManifestDiff, fix?: object): string {
  return `${inertJson({ version: 1, before: before.name, after: after.name, changes, notCompared, fix }, 2)}\n`;
}

export const DIFF_FORMATS = { table: asTable, unified: asUnified, json: asJson };
