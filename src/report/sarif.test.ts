import { createRequire } from "node:module";
import { expect, test } from "vitest";
import { scratch } from "../../test/harness.js";
import { distinctFindings, finding, fullReport, HOSTILE_TEXTS, reportOf } from "../../test/reports.js";
import { MAX_SARIF_RESULTS, sarif } from "./sarif.js";

// The schema is JSON Schema draft 4, which only the ajv that comes with its package reads.
const require = createRequire(createRequire(import.meta.url).resolve("@microsoft/jest-sarif"));
const Ajv = require("ajv");
const validate = new Ajv({ schemaId: "id", meta: false, validateSchema: false, format: "full" }).compile(
  require("./schemas/sarif-2.1.0-rtm.5.json"),
);

const logOf = (report) => JSON.parse(sarif(report, { cwd: scratch() }));
const runOf = (parts) => logOf(reportOf(parts)).runs[0];

test.each([reportOf(), fullReport(), ...HOSTILE_TEXTS.map((text) => fullReport(text))])(
  "log %# fits the 2.1.0 schema",
  (report) => {
    validate(logOf(report));
    expect(validate.errors).toBeNull();
  },
);

test("the schema does reject a wrong log", () => {
  expect(validate(logOf(reportOf({ findings: [finding({ severity: "fatal" })] })))).toBe(false);
});

test("a result has what code scanning requires", () => {
  const location = { ...finding().location, file: "my env/réseau.tf" };
  const { results, tool } = runOf({ findings: [finding({ rule: "site/own", location })] });
  expect(results).toMatchObject([
    {
      ruleId: "site/own",
      level: "error",
      partialFingerprints: { primaryLocationLineHash: finding().fingerprint },
      locations: [
        {
          physicalLocation: {
            artifactLocation: { uri: "my%20env/r%C3%A9seau.tf" },
            region: { startLine: 12, startColumn: 3, endLine: 12, endColumn: 7 },
          },
        },
      ],
    },
  ]);
  expect(tool.driver.rules.map(({ id }) => id)).toContain("site/own");
  for (const { shortDescription, fullDescription, help } of tool.driver.rules)
    for (const { text } of [shortDescription, fullDescription, help]) expect(text).toMatch(/^.{1,1024}$/);
});

test("a finding with no source is placed on its plan", () => {
  const [{ locations }] = runOf({ findings: [finding({ location: null })] }).results;
  expect(locations[0].physicalLocation).toMatchObject({
    artifactLocation: { uri: "plan.json" },
    region: { startLine: 1 },
  });
});

test("braces are no placeholder and brackets no link", () => {
  const [{ message }] = runOf({ findings: [finding({ message: "{0} [here](1)" })] }).results;
  expect(message.text).toMatch(/^\{\{0\}\} \[here\]\\\(1\)\n/);
});

test("a crash marks the run as unsuccessful", () => {
  expect(logOf(fullReport()).runs[0].invocations[0].executionSuccessful).toBe(false);
  expect(runOf({}).invocations[0].executionSuccessful).toBe(true);
});

test("results stop at GitHub's limit, and the log says so", () => {
  const { results, invocations } = runOf({ findings: distinctFindings(MAX_SARIF_RESULTS + 2) });
  expect(results).toHaveLength(MAX_SARIF_RESULTS);
  expect(invocations[0].toolExecutionNotifications[0].message.text).toBe("2 more results did not fit here.");
});
