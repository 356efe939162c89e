import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { builtInRules } from "../rules/index.js";
import { ROOT } from "./harness.js";

const SECTIONS = ["Why it matters", "Failing example", "Fix", "Where it can be wrong"];
const read = (file) => readFileSync(path.join(ROOT, file), "utf8");
const ids = builtInRules.map(({ id }) => id);

describe.each(builtInRules)("$id", ({ id, summary }) => {
  test("has a page with the four sections, none of them empty", () => {
    const [opening, ...sections] = read(`rules/${id}.md`).split(/^## (?=[A-Z])/m);
    expect(opening).toMatch(new RegExp(`^# ${id}\n\n\\S`));
    expect(sections.map((section) => section.match(/^(.*)\n\n\S/)?.[1])).toEqual(SECTIONS);
  });

  test("has tests of its own", () => {
    expect(read(`rules/${id}.test.ts`)).toContain("expect(");
  });

  test("has a one-line summary, and an entry in the index", () => {
    expect(summary).toMatch(/^.{10,200}$/);
    expect(read("docs/rules.md")).toContain(`[${id}](../rules/${id}.md)`);
  });
});

test("every rule module and page is listed once, under its own path", () => {
  const files = readdirSync(path.join(ROOT, "rules"), { recursive: true }).map((file) => file.replaceAll("\\", "/"));
  const named = (wanted) =>
    files
      .filter(wanted)
      .map((file) => file.slice(0, -3))
      .sort();
  expect(named((file) => file.endsWith(".md"))).toEqual(ids.toSorted());
  expect(named((file) => file.endsWith(".ts") && read(`rules/${file}`).includes("default defineRule("))).toEqual(
    ids.toSorted(),
  );
});
