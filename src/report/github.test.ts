import { expect, test } from "vitest";
import { scratch } from "../../test/harness.js";
import { finding, reportOf, undecided } from "../../test/reports.js";
import { annotations } from "./github.js";

const annotate = (parts) => annotations(reportOf(parts), { cwd: scratch() });

test("an annotation has the place, the rule and the whole finding", () => {
  expect(annotate({ findings: [finding()] })).toBe(
    "::error file=main.tf,line=12,endLine=12,col=3,endColumn=7,title=network/no-route::" +
      "Nothing routes subnet cluster to galaxy.ansible.com.%0AOn openstack_compute_instance_v2.control%0A" +
      "- subnet cluster has no router interface%0AFix: Attach the subnet to a router.\n",
  );
});

test("properties and messages are escaped, and a range of lines has no columns", () => {
  const location = { file: "a,b:100%.tf", line: 1, column: 1, endLine: 5, endColumn: 2 };
  expect(annotate({ findings: [finding({ location, message: "100%0A, a: b" })] })).toMatch(
    /^::error file=a%2Cb%3A100%25\.tf,line=1,endLine=5,title=network\/no-route::100%250A, a: b%0A/,
  );
});

test("a long message is cut to GitHub's limit before it is escaped", () => {
  const [, message] = annotate({ findings: [finding({ fix: "%\n".repeat(5000) })] }).split("no-route::");
  expect(decodeURIComponent(message.trimEnd())).toHaveLength(4096);
});

test("what was not checked comes before the notes, which share its ten places", () => {
  const findings = ["error", "warning", "note"].map((severity) => finding({ severity, location: null }));
  expect(annotate({ findings, unchecked: [undecided()] }).match(/^::.*?::/gm)).toEqual([
    "::error title=network/no-route::",
    "::warning title=network/no-route::",
    "::notice title=Unchecked by tfcheck::",
    "::notice title=network/no-route::",
  ]);
});
