import { readFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { checkCase, checkHcl, findingsOf, scratch, writeFiles } from "../../test/harness.js";
import { checkPlan, create, INSTANCE, keep, planOf, update } from "../../test/plans.js";
import { check } from "./check.js";

const NODE = `${INSTANCE}.node`;
const RULE = "ansible-init/invalid-key";
const metadata = { ansible_init_timeout: "1" };
const HCL = `resource "${INSTANCE}" "node" {\n  metadata = { ansible_init_timeout = "1" }\n}\n`;
const faulty = planOf([create(NODE, { metadata })], {
  expressions: { [NODE]: { metadata: { constant_value: metadata } } },
});
const only = [RULE];
const severities = (report) => findingsOf(report, RULE).map(({ severity }) => severity);

describe("severity", () => {
  const idle = planOf([keep(NODE, { id: "a", metadata })]);

  test("is lowered on a machine that does not boot, unless --all", async () => {
    expect(severities(await checkPlan(idle))).toEqual(["note"]);
    expect(severities(await checkPlan(idle, {}, { all: true }))).toEqual(["error"]);
  });

  test("of a fault in the change itself is lowered only where nothing changes", async () => {
    const long = { id: "a", metadata: { hosts: "x".repeat(256) } };
    const severityFor = async (entry) => findingsOf(await checkPlan(planOf([entry])), "metadata/limits")[0].severity;
    expect(await severityFor(update(NODE, { id: "a" }, long))).toBe("error");
    expect(await severityFor(keep(NODE, long))).toBe("note");
  });

  test.each([
    [`{ ${RULE}: warning }`, ["warning"]],
    [`{ ${RULE}: "off" }`, []],
    [`{ ${RULE}: note, "ansible-init/*": "off" }`, ["note"]],
  ])("follows rules: %s", async (rules, expected) => {
    expect(severities(await checkPlan(faulty, { "tfcheck.yaml": `rules: ${rules}` }))).toEqual(expected);
  });
});

describe("choosing rules", () => {
  test("--only and --skip take globs", async () => {
    expect(severities(await checkPlan(faulty, {}, { only: ["network/*"] }))).toEqual([]);
    expect(severities(await checkPlan(faulty, {}, { only: ["ansible-*"] }))).toEqual(["error"]);
    expect(severities(await checkPlan(faulty, {}, { skip: ["*/invalid-*"] }))).toEqual([]);
  });

  test("a misspelt id is refused with the nearest one", async () => {
    await expect(checkPlan(faulty, {}, { only: ["ansible-init"] })).rejects.toThrow('"ansible-init/*"');
    const files = { "tfcheck.yaml": "rules:\n  ansible-init/invalid-kye: note\n" };
    await expect(checkPlan(faulty, files)).rejects.toThrow(/tfcheck.yaml:2.*"ansible-init\/invalid-key"/);
  });

  test("a rule that throws loses no other finding", async () => {
    const broken = { id: "site/broken", summary: "", severity: "error", check: (machine) => machine.nothing.here };
    const report = await checkPlan(faulty, {}, { rules: [broken] });
    expect(severities(report)).toEqual(["error"]);
    expect(report.failures).toMatchObject([{ rule: "site/broken", address: NODE }]);
  });

  test("plugins are not run when told not to be, and the report says so", async () => {
    const files = { "tfcheck.yaml": "plugins: [./p.mjs]\nrules: { site/x: note }", "p.mjs": 'throw new Error("ran")' };
    await expect(checkPlan(faulty, files)).rejects.toThrow("plugin p.mjs failed to load: ran");
    expect((await checkPlan(faulty, files, { plugins: false })).notices.join()).toContain("not loaded");
  });
});

describe("suppression", () => {
  test("is counted, and ends when an entry expires", async () => {
    const until = (date) =>
      checkPlan(faulty, { "tfcheck.yaml": `ignore: [{ rule: ${RULE}, reason: r, until: ${date} }]` }, { only });
    expect((await until("2999-01-01")).summary).toMatchObject({ errors: 0, suppressed: 1 });
    expect(await until("2001-01-01")).toMatchObject({
      summary: { errors: 1, suppressed: 0 },
      notices: [expect.stringContaining("expired")],
    });
  });

  test("works where the finding points, in another block", async () => {
    const hcl = (comment) =>
      `locals {\n  ${comment}\n  init = { ansible_init_timeout = "1" }\n}\nresource "${INSTANCE}" "node" { metadata = local.init }\n`;
    expect((await checkHcl(hcl(""), { only })).findings[0].location.line).toBe(3);
    expect((await checkHcl(hcl(`# tfcheck:ignore ${RULE} ours`), { only })).summary).toMatchObject({
      errors: 0,
      suppressed: 1,
    });
  });
});

describe("a baseline", () => {
  const run = (cwd, options) => check({ cwd, inputs: ["."], only, ...options });

  test("hides old findings after their lines move, and not new ones", async () => {
    const cwd = scratch({ "main.tf": HCL });
    expect((await run(cwd, { writeBaseline: "b.json" })).summary).toMatchObject({ errors: 0, suppressed: 1 });
    writeFiles(cwd, { "main.tf": `\n\n${HCL.replace('"1"', '"1", ansible_init_other = "2"')}` });
    const report = await run(cwd, { baseline: "b.json" });
    expect(report.findings.map(({ message }) => message)).toEqual([expect.stringContaining("ansible_init_other")]);
  });

  test("does not hide a note that has become an error", async () => {
    const cwd = scratch({ "plan.json": planOf([keep(NODE, { id: "a", metadata })]) });
    await run(cwd, { inputs: ["plan.json"], writeBaseline: "b.json" });
    writeFiles(cwd, { "plan.json": faulty });
    expect(severities(await run(cwd, { inputs: ["plan.json"], baseline: "b.json" }))).toEqual(["error"]);
  });

  test("of version 1 keeps its form and its fingerprints", async () => {
    const cwd = scratch({ "main.tf": HCL });
    await run(cwd, { writeBaseline: "b.json" });
    expect(readFileSync(path.join(cwd, "b.json"), "utf8")).toMatchInlineSnapshot(`
      "{
        "version": 1,
        "findings": [
          {"rule":"ansible-init/invalid-key","address":"openstack_compute_instance_v2.node","severity":"error","fingerprint":"d4b0f704370c38086b44d66c97acb74e"}
        ]
      }
      "
    `);
  });

  test.each(["", "[]", '{"version": 2, "findings": []}', '{"version": 1, "findings": [1]}'])(
    "is refused as %j",
    async (text) => {
      await expect(run(scratch({ "main.tf": HCL, "b.json": text }), { baseline: "b.json" })).rejects.toThrow(
        /b.json .*--write-baseline/,
      );
    },
  );

  test("tells apart the same address in two plans", async () => {
    const cwd = scratch({ "a/plan.json": faulty, "b/plan.json": faulty });
    const { findings, summary } = await run(cwd, { inputs: ["a/plan.json", "b/plan.json"] });
    expect(summary.instances).toBe(2);
    expect(new Set(findings.map(({ fingerprint }) => fingerprint)).size).toBe(2);
  });
});

describe("the source", () => {
  const located = (report) => report.findings[0].location?.file;

  test("is found beside the plan, else in the working directory", async () => {
    expect(located(await checkPlan(faulty, { "main.tf": HCL }, { only }))).toBe("main.tf");
    const cwd = scratch({ "main.tf": HCL, "out/plan.json": faulty });
    expect(located(await check({ cwd, inputs: ["out\\plan.json"], only }))).toBe("main.tf");
  });

  test("is not used when it is another configuration", async () => {
    const files = { "main.tf": 'resource "aws_vpc" "a" {}' };
    expect(await checkPlan(faulty, files, { only })).toMatchObject({
      findings: [{ location: null }],
      notices: [expect.stringContaining("does not match")],
    });
    await expect(checkPlan(faulty, files, { source: "." })).rejects.toThrow("none of the plan's resources");
  });

  test("with a syntax error stops a check of HCL, but not of a plan", async () => {
    const files = { "main.tf": `${HCL}resource "a" {{\n` };
    await expect(checkHcl(files)).rejects.toThrow(/main.tf:\d+: /);
    const report = await checkPlan(faulty, files);
    expect(severities(report)).toEqual(["error"]);
    expect(report.notices).toEqual([expect.stringMatching(/main.tf:\d+: /)]);
  });

  test("is said to be stale when it disagrees with the plan", async () => {
    expect((await checkCase("hcl-source-edited-after-plan")).notices).toEqual([
      expect.stringContaining("login.metadata"),
    ]);
  });

  test("lists a module that is not installed, and a count that is not known", async () => {
    const hcl = `variable "n" {}\nmodule "m" { source = "example/m/x" }\nresource "${INSTANCE}" "node" { count = var.n }`;
    const { unchecked } = await checkHcl(hcl, { only: ["hcl/*"] });
    expect(unchecked.map(({ rule, address }) => `${rule} ${address}`)).toEqual([
      "hcl/module module.m",
      `hcl/count ${NODE}`,
    ]);
  });
});

test("a targeted plan is checked, and said to be partial", async () => {
  const report = await checkPlan({ ...faulty, complete: false }, {}, { only });
  expect(report).toMatchObject({
    summary: { errors: 1, partial: true },
    notices: [expect.stringContaining("partial")],
  });
});
