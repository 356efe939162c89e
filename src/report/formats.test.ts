import { describe, expect, test } from "vitest";
import {
  commandsIn,
  distinctFindings,
  finding,
  fullReport,
  HOSTILE_TEXTS,
  reportOf,
  times,
} from "../../test/reports.js";
import { FORMATS, formatReport } from "./index.js";

describe.each(FORMATS)("%s", (format) => {
  test("shows findings, unchecked items, notices, crashes and unmodelled machines", () => {
    const output = formatReport(fullReport(), format);
    const expected = [
      "message",
      "evidence",
      "paste",
      "undecidable",
      "noteworthy",
      "thrown",
      "google_compute_instance.other",
    ];
    for (const word of expected) expect(output).toContain(word);
  });

  test.each(HOSTILE_TEXTS)("keeps %j as text", (hostile) => {
    const output = formatReport(fullReport(hostile), format);
    expect(output.replace(/[\n\t]/g, "")).not.toMatch(/[\p{Cc}\p{Cf}\p{Cs}\u2028\uffff]/u);
    const commands = commandsIn(output);
    expect(commands).toHaveLength(commandsIn(formatReport(fullReport(), format)).length);
    for (const command of commands) expect(command).toMatch(/^::(error|warning|notice) (file|title)=/);
  });

  test("grows in proportion to the findings", () => {
    const size = (amount) => formatReport(reportOf({ findings: distinctFindings(amount) }), format).length;
    expect(size(10_000)).toBeLessThan(size(1000) * 11);
  });
});

test.each(FORMATS.filter((format) => format !== "json"))("%s says one fault on many machines once", (format) => {
  const findings = times(100, (at) => finding({ address: `aws_instance.node[${at}]` }));
  const output = formatReport(reportOf({ findings }), format);
  expect(output.split("has no router interface")).toHaveLength(2);
  expect(output).toContain("100 machines");
});

test("an unknown format is refused with the list", () => {
  expect(() => formatReport(reportOf(), "constructor")).toThrow(
    /"constructor" is not a format; the formats are text, json/,
  );
});
