import { hasHole } from "../../model/holes.js";
import { unknownText } from "../encodings.js";
import { writeFile } from "../files.js";
import { describePlace, type Node } from "../node.js";
import { remoteOf } from "../remote.js";
import { during, perhaps, type Timeline } from "../timeline.js";
import { knownItems } from "../unknown-items.js";
import type { Module } from "./module.js";

export const WRITE_FILES = "cloud-init write_files";

function contentOf({ inflater }: Timeline, entry: Node): string {
  if (entry.get("source").present || entry.get("encoding").unknown)
    return unknownText("a file's content is not in the user data");
  const encoding = entry.get("encoding").text?.toLowerCase().trim() ?? "";
  const layers = {
    base64: /^((gz|gzip)\+)?(b64|base64)$/.test(encoding),
    gzip: /^(gz|gzip)(\+(b64|base64))?$/.test(encoding),
  };
  return inflater.fileText(entry.get("content").text ?? "", layers);
}

/** An unquoted 644 is decimal. The numbers that read as a likely octal mode are not modes that anyone wants. */
function noteDecimalMode(timeline: Timeline, path: string, permissions: Node): void {
  const { value } = permissions;
  if (typeof value !== "number" || !/^[67][0-7][0-7]$/.test(String(value))) return;
  timeline.defects.push({
    kind: "invalid",
    severity: "note",
    subject: `permissions ${path}`,
    message: `${path} gets mode 0${value.toString(8)}: its permissions, at ${describePlace(permissions)}, are a decimal number to YAML.`,
    fix: `Write permissions: "0${value}".`,
  });
}

function write(timeline: Timeline, entry: Node, stage: string): void {
  const given = entry.get("path").text;
  if (!given) {
    const message = `cloud-init writes no file for the write_files entry at ${describePlace(entry)}: it has no path.`;
    timeline.invalid("write_files", message, "Give the entry a path, indented like its other keys.");
    return;
  }
  if (entry.get("path").unknown) timeline.gap("the path of a file in write_files is not known yet");
  const path = given.startsWith("/") || hasHole(given.charAt(0)) ? given : `/${given}`;
  const context = perhaps(during(stage, entry), entry.get("defer").unknown || entry.get("append").unknown);
  const target = remoteOf(entry.get("source").get("uri").text ?? "");
  const fetching = entry.get("content").present ? during(stage, entry, "tolerated") : context;
  timeline.fetch(fetching, { what: `the file ${path}`, program: "cloud-init", target });

  const [user, group] = (entry.get("owner").text ?? "")
    .split(":", 2)
    .map((name) => name.trim().replace(/^(-1|none)$/i, "") || undefined);
  const existing = entry.get("append").isTrue ? "append" : "replace";
  writeFile(timeline, context, { path, user, group, existing, content: contentOf(timeline, entry) });
  noteDecimalMode(timeline, path, entry.get("permissions"));
}

export const writeFiles: Module = (timeline, config) => {
  for (const entry of knownItems(timeline, config, "write_files"))
    if (!entry.get("defer").isTrue) write(timeline, entry, WRITE_FILES);
};

export const writeDeferredFiles: Module = (timeline, config) => {
  for (const entry of knownItems(timeline, config, "write_files"))
    if (entry.get("defer").isTrue) write(timeline, entry, "cloud-init deferred write_files");
};
