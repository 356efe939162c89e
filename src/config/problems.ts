// Schema violations, worded for the person who wrote the file.
import type { ErrorObject } from "ajv";
import { formatPath, type Path } from "../model/value.js";
import { isRecord, unique } from "../support/collections.js";
import { InputError } from "../support/errors.js";
import { displayPath } from "../support/files.js";
import { nearest } from "../support/spelling.js";
import { count, listOf } from "../support/words.js";
import type { DataFile } from "./document.js";

const MAX_SHOWN = 10;

export interface Problem {
  readonly path: Path;
  readonly message: string;
}

/** One line for each problem, in the file's order. */
export function problemsError({ file, lineOf }: DataFile, problems: readonly Problem[]): InputError {
  const lines = problems
    .slice(0, MAX_SHOWN)
    .map(({ path, message }) => ({ line: lineOf(path), message }))
    .sort((a, b) => a.line - b.line)
    .map(({ line, message }) => `${displayPath(file)}:${line}: ${message}`);
  if (problems.length > MAX_SHOWN) lines.push(`and ${count(problems.length - MAX_SHOWN, "more problem")}`);
  return new InputError(unique(lines).join("\n"));
}

export function schemaProblems(data: unknown, errors: readonly ErrorObject[]): Problem[] {
  // A later format's other keys would only be noise.
  if (isRecord(data) && typeof data.version === "number" && data.version > 1) {
    const message = `this is format version ${data.version}, and this tfcheck reads version 1: upgrade tfcheck`;
    return [{ path: ["version"], message }];
  }
  return errors.filter((error) => !isMisspeltRequired(error)).map((error) => describe(error, pathOf(data, error)));
}

const keysOf = (error: ErrorObject) => Object.keys(error.parentSchema?.properties ?? {});

/** `mach:` is one mistake, not an unknown key and a missing one. */
function isMisspeltRequired(error: ErrorObject): boolean {
  if (error.keyword !== "required" || !isRecord(error.data)) return false;
  return Object.keys(error.data).some((key) => nearest(key, keysOf(error)) === error.params.missingProperty);
}

function pathOf(data: unknown, { instancePath }: ErrorObject): Path {
  let current = data;
  return instancePath
    .split("/")
    .slice(1)
    .map((escaped) => {
      const key = escaped.replaceAll("~1", "/").replaceAll("~0", "~");
      const step = Array.isArray(current) ? Number(key) : key;
      current = (current as Record<string, unknown>)[key];
      return step;
    });
}

function describe(error: ErrorObject, path: Path): Problem {
  if (error.keyword !== "additionalProperties")
    return { path, message: `${formatPath(path) || "the file"} ${requirement(error)}` };
  const key: string = error.params.additionalProperty;
  const keys = keysOf(error).filter((name) => name !== "$schema");
  const meant = nearest(key, keys);
  const hint = meant ? `did you mean "${meant}"?` : `expected ${listOf(keys, keys.length, "or")}`;
  const within = path.length > 0 ? ` in ${formatPath(path)}` : "";
  return { path: [...path, key], message: `unknown key ${JSON.stringify(key)}${within}; ${hint}` };
}

function requirement(error: ErrorObject): string {
  const { keyword, params, data, parentSchema } = error;
  switch (keyword) {
    case "required":
      return `lacks the key "${params.missingProperty}"`;
    case "minProperties":
      return `needs ${listOf(keysOf(error), 6, "or")}`;
    case "enum": {
      const choices: string[] = params.allowedValues;
      const meant = typeof data === "string" ? nearest(data, choices) : undefined;
      return `must be ${listOf(choices, 6, "or")}${meant ? `; did you mean "${meant}"?` : ""}`;
    }
    case "const":
      return `must be ${params.allowedValue}`;
    case "minimum":
    case "maximum":
      return `must be from ${parentSchema?.minimum} to ${parentSchema?.maximum}`;
    case "pattern":
      return `must be ${parentSchema?.title}`;
    case "type":
      return typeRequirement(String([params.type].flat()[0]), data);
    default:
      return error.message ?? "is not valid";
  }
}

const TYPE_NAMES: Record<string, string> = {
  object: "a map of keys",
  array: "a list",
  string: "text",
  integer: "a whole number",
  boolean: "true or false",
};

function typeRequirement(type: string, data: unknown): string {
  const wanted = `must be ${TYPE_NAMES[type] ?? type}`;
  if (data === null) return `${wanted}, and is empty`;
  if (type === "array" && typeof data === "string") return `${wanted}: put the value in [brackets]`;
  if (type === "array" && isRecord(data)) return `${wanted}: start each entry with a dash`;
  if (type === "string" && typeof data !== "object") return `${wanted}: put it in quotes`;
  if (type === "integer" && typeof data === "string" && /^\d+$/.test(data)) return `${wanted}: remove the quotes`;
  return wanted;
}
