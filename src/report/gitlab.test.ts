import path from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../../test/harness.js";
import { finding, fullReport, reportOf } from "../../test/reports.js";
import { gitlab } from "./gitlab.js";

test("an entry has what GitLab requires, with its path from the repository's root", () => {
  const cwd = path.join(scratch({ ".git/HEAD": "", "env/main.tf": "" }), "env");
  expect(JSON.parse(gitlab(reportOf({ findings: [finding()] }), { cwd }))).toEqual([
    {
      description: expect.stringContaining("Nothing routes subnet cluster"),
      check_name: "network/no-route",
      fingerprint: finding().fingerprint,
      severity: "critical",
      location: { path: "env/main.tf", lines: { begin: 12 } },
    },
  ]);
});

test("no two entries share a fingerprint, and what was not checked is info", () => {
  const entries = JSON.parse(gitlab(fullReport(), { cwd: scratch(), inputs: ["plan.json"] }));
  expect(new Set(entries.map(({ fingerprint }) => fingerprint)).size).toBe(entries.length);
  expect(entries.map(({ severity }) => severity)).toEqual([
    "blocker",
    "critical",
    "major",
    "minor",
    "info",
    "info",
    "info",
  ]);
});

test("a clean run is an empty list", () => {
  expect(gitlab(reportOf(), {})).toBe("[]\n");
});
