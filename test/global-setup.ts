import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

/** A folder that lasts for the whole run, for the packages that command.ts builds. */
export default function setup(project) {
  const directory = realpathSync(mkdtempSync(path.join(tmpdir(), "tfcheck-packages-")));
  project.provide("packages", directory);
  return () => rmSync(directory, { recursive: true, force: true });
}
