// The values that the command's options and the Action's inputs both take.
import type { VariableOption } from "../engine/options.js";
import { type Format, formatNamed } from "../report/index.js";
import { InputError } from "../support/errors.js";

export interface Output {
  readonly format: Format;
  readonly file: string;
}

export function parseVariable(text: string): VariableOption {
  const at = text.indexOf("=");
  // The text is not quoted back, since it may be a secret.
  if (at < 1) throw new InputError("a variable must be given as NAME=VALUE");
  return { name: text.slice(0, at), value: text.slice(at + 1) };
}

export function parseOutput(text: string): Output {
  const at = text.indexOf("=");
  if (at < 1 || at === text.length - 1)
    throw new InputError(`an output must be given as FORMAT=FILE, such as sarif=tfcheck.sarif, not "${text}"`);
  return { format: formatNamed(text.slice(0, at)), file: text.slice(at + 1) };
}
