#!/usr/bin/env node
import module from "node:module";

// Node 22 and later can keep compiled code between runs.
module.enableCompileCache?.();
await module
  .createRequire(import.meta.url)("../dist/tfcheck.cjs")
  .cli();
