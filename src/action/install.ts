import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import path from "node:path";
import { packageFile, packageManifest } from "../report/package.js";
import { InputError } from "../support/errors.js";

const ARGUMENTS = ["ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];

/**
 * A runner checks an action out and installs nothing. npm runs in the Action's own directory, with its lockfile,
 * so that no `.npmrc` or script of the repository being checked has a say.
 */
export function installDependencies(): void {
  const names = Object.keys(packageManifest().dependencies);
  if (names.every((name) => existsSync(packageFile(`node_modules/${name}/package.json`)))) return;
  const script = npmBesideNode();
  const { status, error, stderr } = spawnSync(
    script ? process.execPath : "npm",
    script ? [script, ...ARGUMENTS] : ARGUMENTS,
    { cwd: packageFile("."), encoding: "utf8", stdio: ["ignore", "ignore", "pipe"] },
  );
  if (status !== 0)
    throw new InputError(`npm could not install the Action's dependencies: ${error?.message ?? stderr.trim()}`);
}

/** The runner's own Node comes with npm, which need not be on the path. */
function npmBesideNode(): string | undefined {
  return ["../lib", "."]
    .map((prefix) => path.join(path.dirname(process.execPath), prefix, "node_modules/npm/bin/npm-cli.js"))
    .find((file) => existsSync(file));
}
