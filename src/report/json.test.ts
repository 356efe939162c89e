import { expect, test } from "vitest";
import { finding, fullReport, HOSTILE_TEXTS, reportOf, undecided } from "../../test/reports.js";
import { json } from "./json.js";

test("the report has the promised fields and no others", () => {
  const { sourceLine, ...promised } = finding();
  const findings = [finding({ path: [], internal: true })];
  expect(JSON.parse(json(reportOf({ findings, unchecked: [undecided()], internal: true })))).toEqual({
    version: 1,
    findings: [promised],
    unchecked: [undecided()],
    notices: [],
    crashes: [],
    summary: {
      instances: 1,
      errors: 1,
      warnings: 0,
      notes: 0,
      suppressed: 0,
      unchecked: 1,
      unmodelled: [],
      partial: false,
    },
  });
});

test.each(HOSTILE_TEXTS)("%j parses back unchanged", (hostile) => {
  expect(JSON.parse(json(fullReport(hostile))).findings[0].message).toBe(`${hostile}message`);
});
