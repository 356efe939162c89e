import { isRecord, own } from "../support/collections.js";
import { InputError } from "../support/errors.js";
import { displayPath } from "../support/files.js";
import { isSet } from "./eval/variables.js";
import { rootFiles } from "./load/directory.js";
import { loadModule } from "./load/module.js";
import { Reader } from "./load/reader.js";
import type { SourceFile } from "./syntax/file.js";
import { fileAsJson } from "./syntax/hcl2json.js";

const MASK = "(sensitive)";

export function sourceAsJson(target: string): unknown {
  const { directory, files } = rootFiles(target);
  const reader = new Reader();
  const module = loadModule(directory, files, reader);
  if (!module)
    throw new InputError(
      reader.problems.map(({ file, line, message }) => `${displayPath(file)}:${line}: ${message}`).join("\n"),
    );
  const sensitive = new Set(
    [...module.variables].filter(([, block]) => isSet(block, "sensitive")).map(([name]) => name),
  );
  return [...reader.files.values()].map((file) => masked(asJson(file), sensitive)).reduce(merged, {});
}

function asJson({ isJson, path, text }: SourceFile): unknown {
  const json: unknown = isJson ? JSON.parse(text) : fileAsJson(`${text}\n`);
  if (json === undefined) throw new InputError(`${displayPath(path)} has blocks that hcl2json cannot write as JSON`);
  return json;
}

/** Changes the properties of an object, or of each object in a list: JSON syntax allows either at every level. */
function edited(node: unknown, edit: (key: string, value: unknown) => unknown): unknown {
  if (Array.isArray(node)) return node.map((item) => edited(item, edit));
  return isRecord(node)
    ? Object.fromEntries(Object.entries(node).map(([key, value]) => [key, edit(key, value)]))
    : node;
}

function masked(file: unknown, sensitive: ReadonlySet<string>): unknown {
  const maskDefault = (key: string, value: unknown) => (key === "default" && value !== null ? MASK : value);
  const maskVariable = (name: string, body: unknown) => (sensitive.has(name) ? edited(body, maskDefault) : body);
  return edited(file, (type, blocks) => (type === "variable" ? edited(blocks, maskVariable) : blocks));
}

/** Blocks of one name end up in one list, in the order that their files load. */
function merged(a: unknown, b: unknown): unknown {
  if (a === undefined || b === undefined) return a ?? b ?? null;
  if (Array.isArray(a) || Array.isArray(b)) return [a, b].flat();
  if (!isRecord(a) || !isRecord(b)) return b;
  return Object.fromEntries(Object.keys({ ...a, ...b }).map((key) => [key, merged(own(a, key), own(b, key))]));
}
