import { SaxesParser } from "saxes";
import { expect, test } from "vitest";
import { distinctFindings, finding, fullReport, HOSTILE_TEXTS, reportOf, undecided } from "../../test/reports.js";
import { junit, MAX_JUNIT_BYTES } from "./junit.js";

/** Every element in order. The parser throws on anything that is not well-formed. */
function elementsOf(report, options = {}) {
  const elements = [];
  const parser = new SaxesParser();
  parser.on("opentag", ({ name, attributes }) => elements.push({ tag: name, ...attributes }));
  parser.write(junit(report, options)).close();
  return elements;
}
const tagsOf = (report, options) => elementsOf(report, options).map(({ tag }) => tag);

test.each(HOSTILE_TEXTS)("%j adds no element", (hostile) => {
  expect(tagsOf(fullReport(hostile))).toEqual(tagsOf(fullReport()));
});

test("the suite's counts are those of its cases", () => {
  const [, suite, ...rest] = elementsOf(fullReport());
  const total = (wanted) => String(rest.filter(({ tag }) => tag === wanted).length);
  expect(suite).toMatchObject({ tests: total("testcase"), failures: "1", errors: "1", skipped: total("skipped") });
});

test("a clean run is one passing case, not an empty file", () => {
  expect(tagsOf(reportOf())).toEqual(["testsuites", "testsuite", "testcase", "system-out"]);
});

test.each([
  [{}, "1"],
  [{ failOn: "never" }, "1"],
  [{ failOn: "warning" }, "2"],
  [{ failOnUnchecked: true }, "2"],
])("cases fail as the run does with %j", (gate, failures) => {
  const report = reportOf({ findings: [finding(), finding({ severity: "warning" })], unchecked: [undecided()] });
  expect(elementsOf(report, gate)[1].failures).toBe(failures);
});

test("two faults on one machine have different names", () => {
  const report = reportOf({ findings: [finding({ address: "a.b" }), finding({ address: "a.b", message: "Other." })] });
  const cases = elementsOf(report).filter(({ tag }) => tag === "testcase");
  expect(cases.map(({ name }) => name)).toEqual(["summary", "error: a.b", "error: a.b (2)"]);
});

test("a report too large for GitLab is cut at a case, and says so", () => {
  const output = junit(reportOf({ findings: distinctFindings(40, { fix: "x".repeat(1_000_000) }) }), {});
  expect(output.length).toBeLessThan(MAX_JUNIT_BYTES + 1000);
  expect(output.slice(-200)).toMatch(/12 more did not fit here\.<\/skipped>[\s\S]*<\/testsuites>\n$/);
});
