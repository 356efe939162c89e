import { symlinkSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../../test/harness.js";
import { repositoryPaths } from "./paths.js";

const FILES = { "repo/.git/HEAD": "", "repo/env/main.tf": "", "repo/env/vendor/.git": "", "repo/env/vendor/a.tf": "" };

test.each([
  ["from a folder in the repository", "repo/env", undefined, "main.tf", "env/main.tf"],
  ["in a module with a repository of its own", "repo/env", undefined, "vendor/a.tf", "env/vendor/a.tf"],
  ["from a workspace that holds the checkout", ".", ".", "repo/env/main.tf", "env/main.tf"],
  ["in a workspace inside another repository", "repo/env", "repo/env", "main.tf", "main.tf"],
  ["in a workspace with no .git", "repo", ".", "../download/main.tf", "download/main.tf"],
  ["outside any repository", ".", undefined, "elsewhere/main.tf", "elsewhere/main.tf"],
  ["through a symbolic link", "repo", undefined, "link/main.tf", "env/main.tf"],
])("a path %s", (_name, cwd, workspace, file, expected) => {
  const root = scratch(FILES);
  symlinkSync(path.join(root, "repo/env"), path.join(root, "repo/link"), "junction");
  const options = { cwd: path.join(root, cwd), workspace: workspace && path.join(root, workspace) };
  expect(repositoryPaths(options)(file)).toBe(expected);
});
