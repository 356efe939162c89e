#!/usr/bin/env node
// Makes the cases' plans again with the real OpenTofu.
// Usage: regenerate.mjs [NAME-PREFIX]...
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const tools = fileURLToPath(new URL(".", import.meta.url));
const cases = join(tools, "../cases");
const prefixes = process.argv.slice(2);
const run = (command, ...args) => execFileSync(command, args, { stdio: "inherit" });

for (const name of readdirSync(cases)) {
  if (prefixes.length > 0 && !prefixes.some((prefix) => name.startsWith(prefix))) continue;
  const { args = ["plan.json"], edited = "" } = JSON.parse(readFileSync(join(cases, name, "expect.json"), "utf8"));
  const plan = join(cases, name, args[0]);
  if (!plan.endsWith(".json")) continue;
  const rebuild = edited.includes("to-rebuild.mjs");
  if (edited && !rebuild && !existsSync(join(cases, name, "before.tfstate"))) {
    console.log(`${name}: left alone, since it was edited after planning`);
    continue;
  }
  const root = join(cases, name, args.includes("--source") ? args[args.indexOf("--source") + 1] : ".");
  console.log(`${name}:`);
  try {
    run(join(tools, "make-plan"), root);
    renameSync(join(root, "plan.json"), plan);
    if (rebuild) run(process.execPath, join(tools, "to-rebuild.mjs"), plan);
  } catch {
    process.exitCode = 1;
  }
}
