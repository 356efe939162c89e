import { stripVTControlCharacters } from "node:util";
import { expect, test } from "vitest";
import { finding, reportOf, times, undecided } from "../../test/reports.js";
import { text } from "./text.js";

const lastLine = (parts) => text(reportOf(parts), {}).trimEnd().split("\n").at(-1);

test("a finding has its place, source line, machine, evidence and fix", () => {
  const fix = "Attach the subnet to a router:\nresource {\n  subnet_id = x\n}";
  expect(text(reportOf({ findings: [finding({ fix })] }), {})).toBe(
    `main.tf:12:3: error: Nothing routes subnet cluster to galaxy.ansible.com. [network/no-route]
  12 |   cidr = "10.0.0.0/24"
     |   ^^^^
  on openstack_compute_instance_v2.control
  - subnet cluster has no router interface
  fix: Attach the subnet to a router:
    resource {
      subnet_id = x
    }

Checked 1 instance: 1 error. Nothing left unchecked.
`,
  );
});

test("the underline stays under its text after tabs, and stops at the end of a block's first line", () => {
  const location = { file: "main.tf", line: 4, column: 2, endLine: 9, endColumn: 2 };
  const output = text(reportOf({ findings: [finding({ location, sourceLine: "\tnetwork {" })] }), {});
  expect(output).toContain("  4 |   network {\n    |   ^^^^^^^^^\n");
});

test("without source the place is the input", () => {
  expect(text(reportOf({ findings: [finding({ location: null })] }), {})).toMatch(/^plan\.json: error: .*\n {2}on /);
});

test("standard input has a name", () => {
  expect(text(reportOf({ findings: [finding({ location: null, input: "-" })] }), {})).toMatch(/^<stdin>: error: /);
});

test("a group names a few machines, or all when verbose, and says when their details differ", () => {
  const findings = times(6, (at) => finding({ address: `a.b[${at}]`, evidence: [`port ${at}`] }));
  const report = reportOf({ findings });
  expect(text(report, {})).toContain(
    "on 6 machines: a.b[0], [1], [2] and 3 more (shown for the first; the others are alike)",
  );
  expect(text(report, { verbose: true })).toContain("a.b[4] and a.b[5]");
});

test("findings at other places or severities stay apart", () => {
  const elsewhere = { ...finding().location, line: 30, endLine: 30 };
  const findings = [finding(), finding({ location: elsewhere }), finding({ severity: "warning" })];
  expect(text(reportOf({ findings }), {}).match(/\[network\/no-route\]/g)).toHaveLength(3);
});

test("with several inputs, machines of one address are told apart", () => {
  const findings = ["dev/plan.json", "prod/plan.json"].map((input) => finding({ address: "a.b", input }));
  expect(text(reportOf({ findings }), {})).toContain("on a.b in dev/plan.json and a.b in prod/plan.json");
});

test("a note leaves out its source and evidence unless verbose", () => {
  const report = reportOf({ findings: [finding({ severity: "note" })] });
  expect(text(report, {})).not.toMatch(/cidr|router interface/);
  expect(text(report, { verbose: true })).toMatch(/cidr[\s\S]*router interface/);
});

test("a fix that is all code starts on a line of its own", () => {
  const report = reportOf({ findings: [finding({ fix: "egress {\n  port = 22\n}" })] });
  expect(text(report, {})).toContain("  fix:\n    egress {\n      port = 22\n    }\n");
});

test("a script at the end of a fix is folded unless verbose", () => {
  const report = reportOf({ findings: [finding({ fix: "Pin it, or run this:\n#!/bin/bash\nset -e\nchown x" })] });
  expect(text(report, {})).toContain("  fix: Pin it, or run this:\n    (a script of 3 lines, which --verbose shows)\n");
  expect(text(report, { verbose: true })).toContain("chown x");
});

test("unchecked items are gathered by reason, and a long list says how to see the rest", () => {
  const shared = [undecided(), undecided({ rule: "network/no-route" }), undecided({ address: "aws_instance.db" })];
  expect(text(reportOf({ unchecked: shared }), {})).toContain(
    `unchecked on aws_instance.web and aws_instance.db:\n  - ${undecided().reason} [network/no-dns and network/no-route]\n`,
  );
  const many = reportOf({ unchecked: times(25, (at) => undecided({ reason: `reason ${at}` })) });
  expect(text(many, {})).toContain("unchecked for 5 more reasons, which --verbose lists");
  expect(text(many, {}).match(/^unchecked on /gm)).toHaveLength(1);
  expect(text(many, { verbose: true })).toContain("reason 24");
});

test("the last line says what was checked and what was not", () => {
  expect(lastLine({ instances: 3 })).toBe("Checked 3 instances: no findings. Nothing left unchecked.");
  const unmodelled = [{ type: "google_compute_instance", addresses: ["a", "b"] }];
  const failures = [{ rule: "site/x", address: "a", message: "boom" }];
  expect(lastLine({ instances: 0, suppressed: 2, unchecked: [undecided()], unmodelled, partial: true, failures })).toBe(
    "Checked 0 instances: no findings (2 suppressed). Unchecked: 1 item that the inputs cannot decide; " +
      "2 machines that tfcheck does not model (google_compute_instance); whatever this partial plan leaves out; " +
      "site/x, which crashed.",
  );
});

test("colour only adds escapes", () => {
  const report = reportOf({ findings: [finding(), finding({ severity: "note" })], unchecked: [undecided()] });
  const coloured = text(report, { colour: true });
  expect(coloured).toContain("\u001b[1;31merror:");
  expect(stripVTControlCharacters(coloured)).toBe(text(report, {}));
});
