import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { check } from "../src/engine/check.js";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));
export const CASES = path.join(ROOT, "testdata/cases");

/** A folder that lasts for one test. Objects are written as JSON. */
export function scratch(files = {}) {
  const directory = realpathSync(mkdtempSync(path.join(tmpdir(), "tfcheck-")));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  writeFiles(directory, files);
  return directory;
}

export function writeFiles(directory, files) {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(directory, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(
      file,
      typeof content === "string" || content instanceof Uint8Array ? content : JSON.stringify(content),
    );
  }
}

/** Checks HCL alone: the text of main.tf, or a map of files. */
export function checkHcl(files, options = {}) {
  const cwd = scratch(typeof files === "string" ? { "main.tf": files } : files);
  return check({ cwd, inputs: ["."], env: {}, ...options });
}

/** Checks a copy of a case, after `editPlan` has changed its plan and `files` have been written over it. */
export function checkCase(name, { editPlan, files = {}, ...options } = {}) {
  const cwd = scratch();
  cpSync(path.join(CASES, name), cwd, { recursive: true });
  if (editPlan) {
    const plan = JSON.parse(readFileSync(path.join(cwd, "plan.json"), "utf8"));
    editPlan(plan);
    writeFiles(cwd, { "plan.json": plan });
  }
  writeFiles(cwd, files);
  return check({ cwd, inputs: ["plan.json"], env: {}, ...options });
}

export const findingsOf = (report, rule) => report.findings.filter((finding) => finding.rule === rule);
export const uncheckedOf = (report, rule) => report.unchecked.filter((entry) => entry.rule === rule);

/** "error", "warning", "note", "unchecked" or "clean": the worst that one rule said. */
export function outcomeOf(report, rule) {
  if (report.failures.length > 0) throw new Error(JSON.stringify(report.failures));
  return findingsOf(report, rule)[0]?.severity ?? (uncheckedOf(report, rule).length > 0 ? "unchecked" : "clean");
}
