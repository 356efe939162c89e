import { expect, test } from "vitest";
import { finding, reportOf, undecided } from "../../test/reports.js";
import { exitStatus } from "./status.js";

test.each([
  ["error", [1, 1, 1, 0]],
  ["warning", [0, 1, 1, 0]],
  ["note", [0, 0, 1, 0]],
])("a finding of severity %s against each level", (severity, expected) => {
  const report = reportOf({ findings: [finding({ severity })] });
  expect([undefined, "warning", "note", "never"].map((failOn) => exitStatus(report, { failOn }))).toEqual(expected);
});

test.each([
  ["an unchecked item", { unchecked: [undecided()] }],
  ["a machine of another cloud", { unmodelled: [{ type: "google_compute_instance", addresses: ["a"] }] }],
])("%s fails the run only on request", (_name, parts) => {
  expect(exitStatus(reportOf(parts))).toBe(0);
  expect(exitStatus(reportOf(parts), { failOn: "never", failOnUnchecked: true })).toBe(1);
});

test("a rule that crashed means that the run could not check, at any level", () => {
  const report = reportOf({ findings: [finding()], failures: [{ rule: "site/x", address: "a", message: "boom" }] });
  expect(exitStatus(report, { failOn: "never" })).toBe(2);
});
