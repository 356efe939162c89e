import { lstatSync } from "node:fs";
import path from "node:path";
import type { Output } from "../cli/arguments.js";
import { InputError } from "../support/errors.js";
import { resolvePath } from "../support/files.js";

/** A pull request can put a link where a report will go, and so have its own text written over a runner's file. */
export function refuseLinks(outputs: readonly Output[], cwd: string, workspace: string): void {
  const checkout = path.join(path.resolve(workspace), path.sep);
  for (const { file } of outputs)
    for (let part = resolvePath(cwd, file); part.startsWith(checkout) && part !== checkout; part = path.dirname(part))
      if (lstatSync(part, { throwIfNoEntry: false })?.isSymbolicLink())
        throw new InputError(`the Action does not write ${file} through the symbolic link ${part}`);
}
