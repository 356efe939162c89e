import { realpathSync } from "node:fs";
import path from "node:path";
import { remember } from "../support/collections.js";
import { displayPath, repositoryRoot } from "../support/files.js";
import type { FormatOptions } from "./context.js";

function real(file: string): string {
  try {
    return realpathSync(file);
  } catch {
    return file;
  }
}

function holds(directory: string | undefined, file: string): directory is string {
  return directory !== undefined && file.startsWith(path.join(directory, path.sep));
}

/** Rewrites a report's paths as CI systems want them: from the repository's root, with symbolic links resolved. */
export function repositoryPaths(options: FormatOptions): (file: string) => string {
  const cwd = real(path.resolve(options.cwd ?? "."));
  const workspace = options.workspace ? real(path.resolve(options.workspace)) : undefined;
  // The working directory's repository comes first, since an installed module may have a `.git` of its own.
  const current = repositoryRoot(cwd);
  const cache = new Map<string, string>();
  return (given) =>
    remember(cache, given, () => {
      const file = real(path.resolve(options.cwd ?? ".", given));
      const repository = holds(current, file) ? current : repositoryRoot(file);
      const nearer = holds(workspace, file) && (!repository || holds(repository, workspace));
      return displayPath(file, (nearer ? workspace : repository) ?? cwd);
    });
}
