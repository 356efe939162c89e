import path from "node:path";
import { CHARACTERS_PER_STEP } from "../limits.js";
import { fault, gap } from "../values/failures.js";
import { dictionary, text } from "../values/read.js";
import { makeSet } from "../values/sets.js";
import { holdsSecret, markIf, reveal, Secret, type Val } from "../values/value.js";
import { anything, type Builtins, type CallContext, fixed } from "./define.js";
import { DIGESTS, utf8 } from "./encoding.js";
import { matchingFiles } from "./fileset.js";

const IDENTIFIER = /^[\p{ID_Start}_][\p{ID_Continue}-]*$/u;

function read(file: string, { runtime }: CallContext): Buffer {
  const bytes = runtime.sandbox.read(file);
  runtime.budget.spend(bytes.length / CHARACTERS_PER_STEP);
  return bytes;
}

const ofContent = (compute: (bytes: Buffer) => Val) => fixed([text], (file, context) => compute(read(file, context)));

/** Each variable of a sensitive map is marked, so that the host hears of what the template derives from it. */
function render(template: string, given: Val, context: CallContext): Val {
  const variables = dictionary(reveal(given));
  if (variables.entries.some(([name]) => !IDENTIFIER.test(name))) fault("a template variable has an invalid name");
  return context.render(template, given instanceof Secret ? variables.map((value) => markIf(true, value)) : variables);
}

function renderFile(file: Val, variables: Val, context: CallContext): Val {
  // Unlike `file`, the template parser drops a byte-order mark.
  const template = utf8(read(text(reveal(file)), context)).replace(/^\uFEFF/, "");
  return markIf(file instanceof Secret || holdsSecret(variables), render(template, variables, context));
}

function renderString(template: Val, variables: Val, context: CallContext): Val {
  const result = render(text(reveal(template)), variables, context);
  if (template instanceof Secret) context.runtime.onSensitive(result, true);
  return markIf(template instanceof Secret || variables instanceof Secret, result);
}

function clean(given: string): string {
  return path.posix.normalize(given).replace(/(?<=.)\/$/, "");
}

export const fileFunctions: Builtins = {
  ...Object.fromEntries(Object.entries(DIGESTS).map(([name, hash]) => [`file${name}`, ofContent(hash)])),
  file: ofContent(utf8),
  filebase64: ofContent((bytes) => bytes.toString("base64")),
  fileexists: fixed([text], (file, { runtime }) => {
    const stats = runtime.sandbox.stat(file);
    return stats !== undefined && (stats.isFile() || fault("it is not a regular file"));
  }),
  fileset: fixed([text, text], (directory, pattern, { runtime }) =>
    makeSet(matchingFiles(directory, pattern, runtime), "string"),
  ),
  templatefile: fixed([anything, anything], renderFile, "marks"),

  templatestring: fixed([anything, anything], renderString, "marks"),
  abspath: fixed([text], (file, { runtime }) => path.resolve(runtime.directory, file).split(path.sep).join("/")),
  basename: fixed([text], (file) => (file === "" ? "." : path.posix.basename(file) || "/")),
  dirname: fixed([text], (file) => clean(file.slice(0, file.lastIndexOf("/") + 1))),
  pathexpand: fixed([text], (file) => (file.startsWith("~") ? gap("pathexpand depends on who runs the plan") : file)),
};
