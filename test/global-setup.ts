import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

/** Builds the package in a temporary folder, so that tests neither depend on dist/ nor change it. */
export default function setup(project) {
  const { root } = project.config;
  const directory = realpathSync(mkdtempSync(path.join(tmpdir(), "tfcheck-package-")));
  for (const name of ["bin", "package.json"])
    cpSync(path.join(root, name), path.join(directory, name), { recursive: true });
  for (const name of ["node_modules", "rules", "schemas"])
    symlinkSync(path.join(root, name), path.join(directory, name), "junction");
  execFileSync(process.execPath, [path.join(root, "scripts/bundle.mjs"), path.join(directory, "dist")]);
  project.provide("package", directory);
  return () => rmSync(directory, { recursive: true, force: true });
}
