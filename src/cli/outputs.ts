import type { CheckOptions } from "../engine/options.js";
import type { Report } from "../model/report.js";
import type { FormatOptions } from "../report/context.js";
import { formatReport } from "../report/index.js";
import { InputError } from "../support/errors.js";
import { resolvePath, writeAtomically } from "../support/files.js";
import type { Output } from "./arguments.js";
import { fail } from "./process.js";

export function refuseOverwrites(outputs: readonly Output[], options: CheckOptions): void {
  const { cwd = ".", inputs, config, baseline, writeBaseline } = options;
  const used = [...inputs, config, baseline, writeBaseline].filter((file) => file !== undefined);
  const taken = new Set(used.map((file) => resolvePath(cwd, file)));
  for (const { format, file } of outputs) {
    if (file === "-") throw new InputError(`an output needs a file; to print the report, use --format ${format}`);
    const target = resolvePath(cwd, file);
    if (taken.has(target))
      throw new InputError(`the ${format} report would overwrite ${file}, which this run also uses`);
    taken.add(target);
  }
}

/** A file that cannot be written costs the exit status, but not the other files. */
export function writeOutputs(report: Report, outputs: readonly Output[], options: FormatOptions): void {
  for (const { format, file } of outputs) {
    try {
      writeAtomically(resolvePath(options.cwd ?? ".", file), formatReport(report, format, options));
    } catch (error) {
      fail(error);
    }
  }
}
