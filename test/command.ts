// Runs the real launcher on a fresh bundle, which global-setup.ts builds outside dist/.
import { spawnSync } from "node:child_process";
import path from "node:path";
import { inject } from "vitest";
import { ROOT } from "./harness.js";

export const PACKAGE = inject("package");
export const LAUNCHER = path.join(PACKAGE, "bin/tfcheck.js");
export const CLUSTER = path.join(ROOT, "examples/cluster");

/** Only `env` is passed on, so the tests behave the same in and out of CI. */
export function node(args, { cwd = CLUSTER, env = {}, ...options } = {}) {
  return spawnSync(process.execPath, args, { cwd, env, encoding: "utf8", maxBuffer: 1 << 28, ...options });
}

export const tfcheck = (args, options) => node([LAUNCHER, ...args], options);
