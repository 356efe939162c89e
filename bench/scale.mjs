// Writes DIR/main.tf and DIR/plan.json for the benchmark cluster at NODES nodes.
// OpenTofu needs minutes for a thousand, so this repeats the real ten-node plan's
// entries instead; at 1,000 nodes the two agree apart from order and timestamp.
// Usage: node scale.mjs NODES DIR
import { createHash } from "node:crypto";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const nodes = Number(process.argv[2]);
const dir = process.argv[3];
const here = (name) => new URL(name, import.meta.url);
const plan = JSON.parse(readFileSync(here("plan.json"), "utf8"));

const MODEL = "node-0-0";
const names = Array.from({ length: nodes }, (_, i) => `node-${Math.floor(i / 10)}-${i % 10}`);
const userDataHash = (name) =>
  createHash("sha1").update(`#cloud-config\nfqdn: ${name}.example.org\npackages: [chrony]\n`).digest("hex");

function repeat(entries) {
  return entries.flatMap((entry) => {
    const text = JSON.stringify(entry);
    if (!text.includes("node-0-")) return [entry];
    if (!text.includes(MODEL)) return [];
    return names.map((name) =>
      JSON.parse(text.replaceAll(MODEL, name).replace(userDataHash(MODEL), userDataHash(name))),
    );
  });
}

plan.variables.nodes.value = nodes;
plan.resource_changes = repeat(plan.resource_changes);
plan.planned_values.root_module.resources = repeat(plan.planned_values.root_module.resources);
plan.relevant_attributes = repeat(plan.relevant_attributes);

mkdirSync(dir, { recursive: true });
copyFileSync(here("main.tf"), join(dir, "main.tf"));
writeFileSync(join(dir, "plan.json"), JSON.stringify(plan));
