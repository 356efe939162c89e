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
  const problems: string[] = [];
  for (const [program, ...first] of npmCommands()) {
    const options = { cwd: packageFile("."), encoding: "utf8" } as const;
    const { status, error, stderr } = spawnSync(program, [...first, ...ARGUMENTS], options);
    if (status === 0) return;
    problems.push(error?.message ?? stderr.trim());
  }
  throw new InputError(`npm could not install the Action's dependencies: ${problems[0]}`);
}

/** The runner's own Node usually comes with npm, which is not on the path; hardened images remove it. */
function npmCommands(): [string, ...string[]][] {
  const scripts = ["../lib", "."]
    .map((prefix) => path.join(path.dirname(process.execPath), prefix, "node_modules/npm/bin/npm-cli.js"))
    .filter((file) => existsSync(file));
  return [...scripts.map((script): [string, string] => [process.execPath, script]), ["npm"]];
}
