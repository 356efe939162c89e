import { lstatSync, writeFileSync } from "node:fs";
import path from "node:path";
import { SETTINGS_FILES } from "../config/index.js";
import type { LoadOptions } from "../engine/options.js";
import { fileError, InputError } from "../support/errors.js";

/** Writes tfcheck.yaml in the working directory, and gives its name. */
export async function writeStarter(_input: string | undefined, options: LoadOptions): Promise<string> {
  const cwd = options.cwd ?? process.cwd();
  const existing = SETTINGS_FILES.find((name) => lstatSync(path.join(cwd, name), { throwIfNoEntry: false }));
  if (existing) throw new InputError(`${existing} already exists, and tfcheck init never overwrites it`);
  const [name] = SETTINGS_FILES;
  try {
    writeFileSync(path.join(cwd, name), "# Every key is optional.\n", { flag: "wx" });
  } catch (error) {
    throw fileError("write", name, error);
  }
  return name;
}
