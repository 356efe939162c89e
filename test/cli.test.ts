import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, cpSync, existsSync, openSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { builtInRules } from "../rules/index.js";
import { CLUSTER, LAUNCHER, node, tfcheck } from "./command.js";
import { ROOT, scratch, writeFiles } from "./harness.js";

const CORE_RULES = ["ansible-init/invalid-playbook", "image/uid-shift", "network/egress-blocked"];

function reportOf(args, options) {
  const { status, stdout } = tfcheck([...args, "--format", "json"], options);
  return { status, ...JSON.parse(stdout) };
}
const errorsIn = ({ findings }) =>
  [...new Set(findings.filter(({ severity }) => severity === "error").map(({ rule }) => rule))].sort();

/** A copy of the example, with a plugin whose `check` is `body` if one is given. */
function cluster(body) {
  const cwd = scratch();
  cpSync(CLUSTER, cwd, { recursive: true });
  if (body) {
    const rule = `export default { id: "site/own", summary: "Own.", severity: "warning", ${body} };`;
    const settings = `${readFileSync(path.join(cwd, "tfcheck.yaml"), "utf8")}plugins: [./own.mjs]\n`;
    writeFiles(cwd, { "own.mjs": rule, "tfcheck.yaml": settings });
  }
  return cwd;
}

describe("check", () => {
  test("the demo prints the three core findings and exits 0", () => {
    const [, , ...args] = JSON.parse(readFileSync(path.join(ROOT, "package.json"), "utf8")).scripts.demo.split(" ");
    const { status, stdout, stderr } = tfcheck(args, { cwd: ROOT });
    expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    expect(
      [...stdout.matchAll(/^examples\/cluster\/\w+\.tf:\d+:\d+: error: .*\[(.*)\]$/gm)].map(([, id]) => id).sort(),
    ).toEqual(CORE_RULES);
    expect(stdout).not.toContain("\u001b");
  });

  test("is the default command, and exits 1 on errors", () => {
    const report = reportOf(["plan.json"]);
    expect(report.status).toBe(1);
    expect(reportOf(["check", "plan.json"])).toEqual(report);
  });

  test("reads standard input, and finds the source in the working directory", () => {
    const report = reportOf(["-"], { input: readFileSync(path.join(CLUSTER, "plan.json")) });
    expect(errorsIn(report)).toEqual(CORE_RULES);
    expect(report.findings[0].location.file).toMatch(/\.tf$/);
  });

  test("--no-source leaves findings without a place", () => {
    expect([...new Set(reportOf(["plan.json", "--no-source"]).findings.map(({ location }) => location))]).toEqual([
      null,
    ]);
  });

  test("--only and --skip repeat", () => {
    const args = ["plan.json", "--only", "network/*", "--only", "image/*", "--skip", "image/uid-*"];
    expect(errorsIn(reportOf(args))).toEqual(["network/egress-blocked"]);
  });

  test("--fail-on sets the level", () => {
    const cwd = cluster('check: () => [{ message: "Mind this." }]');
    const statusAt = (level) => tfcheck(["plan.json", "--only", "site/*", "--fail-on", level], { cwd }).status;
    expect(["error", "warning"].map(statusAt)).toEqual([0, 1]);
  });

  test("--fail-on-unchecked fails a run that decided nothing", () => {
    const cwd = cluster('check: () => [{ unchecked: "Who knows." }]');
    const statusWith = (extra) => tfcheck(["plan.json", "--only", "site/*", ...extra], { cwd }).status;
    expect([[], ["--fail-on-unchecked"]].map(statusWith)).toEqual([0, 1]);
  });

  test("a baseline hides what it recorded", () => {
    const cwd = cluster();
    tfcheck(["plan.json", "--only", "network/*", "--write-baseline", "known.json"], { cwd });
    const report = reportOf(["plan.json", "--baseline", "known.json"], { cwd });
    expect(errorsIn(report)).toEqual(["ansible-init/invalid-playbook", "image/uid-shift"]);
    expect(report.summary.suppressed).toBe(6);
  });

  test("a later --var or --var-file wins, whichever kind it is", () => {
    const cwd = scratch({
      "main.tf": 'variable "n" {}\nresource "aws_instance" "a" {\n  count = var.n\n}\n',
      "two.tfvars": "n = 2",
    });
    const instances = (...args) => reportOf([".", ...args], { cwd }).summary.instances;
    expect(instances("--var", "n=3", "--var-file", "two.tfvars")).toBe(2);
    expect(instances("--var-file", "two.tfvars", "--var", "n=3")).toBe(3);
  });

  test("several inputs give one report that tells them apart", () => {
    const cwd = scratch();
    for (const unit of ["dev", "prod"]) cpSync(CLUSTER, path.join(cwd, unit), { recursive: true });
    const { stdout } = tfcheck(["dev/plan.json", "prod/plan.json"], { cwd });
    expect(stdout).toContain("on openstack_compute_instance_v2.control in prod/plan.json");
    expect(stdout).toContain("Checked 14 instances");
  });

  test("in GitHub Actions the default adds annotations to the text, and a chosen format stands alone", () => {
    const env = { GITHUB_ACTIONS: "true" };
    const { stdout } = tfcheck(["plan.json"], { env });
    expect(stdout).toMatch(/^::error file=/);
    expect(stdout.replace(/^::.*\n/gm, "")).toBe(tfcheck(["plan.json", "--format", "text"], { env }).stdout);
  });

  test.each([
    [{}, true],
    [{ NO_COLOR: "1" }, false],
    [{ TERM: "dumb" }, false],
  ])("on a terminal with %j, colour is %s", (env, coloured) => {
    const { stdout } = node(["--import", "data:text/javascript,process.stdout.isTTY=true", LAUNCHER, "plan.json"], {
      env,
    });
    expect(stdout.includes("\u001b[")).toBe(coloured);
  });
});

describe("--output", () => {
  test("writes each format beside the printed report, and leaves no other file", () => {
    const directory = scratch({ "report.json": "old" });
    const outputs = ["json", "sarif"].flatMap((format) => ["--output", `${format}=${directory}/report.${format}`]);
    expect(tfcheck(["plan.json", ...outputs]).stdout).toContain("Checked 7 instances");
    expect(readdirSync(directory)).toEqual(["report.json", "report.sarif"]);
    expect(errorsIn(JSON.parse(readFileSync(`${directory}/report.json`, "utf8")))).toEqual(CORE_RULES);
  });

  test("a file that cannot be written exits 2, and loses neither the report nor the other files", () => {
    const cwd = cluster();
    const { status, stdout, stderr } = tfcheck(
      ["plan.json", "--output", "json=none/a.json", "--output", "junit=b.xml"],
      { cwd },
    );
    expect({ status, stderr }).toEqual({
      status: 2,
      stderr: "tfcheck: cannot write none/a.json: no such file or directory\n",
    });
    expect(stdout).toContain("Checked 7 instances");
    expect(existsSync(path.join(cwd, "b.xml"))).toBe(true);
  });
});

test.each([
  [[], /^Usage: tfcheck/],
  [["check"], /missing required argument 'input'/],
  [["absent.json"], /absent\.json: no such file/],
  [["plan.json", "--fail-in", "note"], /unknown option '--fail-in'\n\(Did you mean --fail-on\?\)/],
  [["plan.json", "--format", "xml"], /choices are text, json/],
  [["plan.json", "--fail-on", "fatal"], /choices are error, warning/],
  [["plan.json", "--output", "report.json"], /FORMAT=FILE/],
  [["plan.json", "--output", "xml=a"], /"xml" is not a format/],
  [["plan.json", "--output", "json=-"], /use --format json/],
  [["plan.json", "--output", "json=./plan.json"], /would overwrite \.\/plan\.json/],
  [["plan.json", "--output", "json=a", "--output", "sarif=a"], /would overwrite a/],
  [[".", "--var", "hunter2"], /^tfcheck: a variable must be given as NAME=VALUE\n$/],
  [["rules", "../README"], /there is no rule/],
  [["rules", "network/no-rout"], /did you mean "network\/no-route"/],
  [["explain", "plan.json", "nobody"], /no instance matches nobody; the instances are openstack/],
  [["a\n::error::b"], /\n\\::error::b/],
])("%j exits 2 with its cause", (args, cause) => {
  const { status, stdout, stderr } = tfcheck(args, { cwd: cluster() });
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  expect(stderr).toMatch(cause);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test.each(
  [
    ["plan.json", `{"format_version":"1.2","planned_values":{},"x":[${"{},".repeat(4_000_000)}{}]}`],
    ["main.tf", 'resource "openstack_compute_instance_v2" "a" {\n  count = 150000\n}\n'],
  ].map(([name, content]) => ({ name, content })),
)("$name is refused when it cannot fit in the heap", ({ name, content }) => {
  const { status, stderr } = node(["--max-old-space-size=128", LAUNCHER, name], { cwd: scratch({ [name]: content }) });
  expect(status).toBe(2);
  expect(stderr).toMatch(/^tfcheck: .* needs about \d+ MiB of memory.*--max-old-space-size=\d+\n$/);
});

describe("a fault in a rule", () => {
  test.each(["check", "explain"])("makes %s exit 2, and keeps the other findings", (command) => {
    const { status, stdout, stderr } = tfcheck([command, "plan.json"], {
      cwd: cluster('check() { throw new Error("boom"); }'),
    });
    expect(status).toBe(2);
    expect(stderr).toMatch(/^tfcheck: rule crashed: site\/own on .*: boom\n$/);
    for (const rule of CORE_RULES) expect(stdout).toContain(rule);
  });

  test("exits 2, not 1, when it is thrown later", () => {
    const cwd = cluster('check() { Promise.reject(new Error("late")); return []; }');
    expect(tfcheck(["plan.json"], { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("internal fault: late"),
    });
  });

  test("is avoided by --no-plugins", () => {
    expect(tfcheck(["plan.json", "--no-plugins"], { cwd: cluster("check() { throw 1; }") }).status).toBe(1);
  });
});

describe("a large report", () => {
  const many = "check: ({ address }) => Array.from({ length: 1000 }, (_, at) => ({ message: address + at }))";
  const start = () =>
    spawn(process.execPath, [LAUNCHER, "plan.json", "--format", "json"], { cwd: cluster(many), env: {} });

  test("comes whole through a pipe", async () => {
    const { findings } = JSON.parse(await text(start().stdout));
    expect(findings.filter(({ rule }) => rule === "site/own")).toHaveLength(7000);
  });

  test("ends quietly, with its verdict, when the reader closes the pipe", async () => {
    const child = start();
    child.stdout.once("data", () => child.stdout.destroy());
    const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, "exit")]);
    expect({ status, stderr }).toEqual({ status: 1, stderr: "" });
  });

  test.runIf(existsSync("/dev/full"))("exits 2 when the disk is full", () => {
    const full = openSync("/dev/full", "w");
    const { status, stderr } = tfcheck(["plan.json"], { stdio: ["ignore", full, "pipe"] });
    closeSync(full);
    expect({ status, stderr }).toEqual({
      status: 2,
      stderr: "tfcheck: cannot write to standard output: the disk is full\n",
    });
  });
});

describe("the other commands", () => {
  test("rules lists every rule, a family, or one page", () => {
    const listed = (...args) => tfcheck(["rules", ...args]).stdout.match(/^\S+\/\S+/gm);
    expect(listed()).toEqual(builtInRules.map(({ id }) => id));
    expect(listed("salt")).toEqual(["salt/missing-sls"]);
    expect(tfcheck(["rules", "image/uid-shift"]).stdout).toBe(
      readFileSync(path.join(ROOT, "rules/image/uid-shift.md"), "utf8"),
    );
  });

  test("convert prints JSON, and --resolved adds what only the HCL holds", () => {
    expect(JSON.parse(tfcheck(["convert", "plan.json"]).stdout)).toHaveProperty("resource_changes");
    expect(JSON.stringify(JSON.parse(tfcheck(["convert", "plan.json", "--resolved"]).stdout))).toContain("main.tf");
  });

  test("explain exits 0 on a failing boot", () => {
    const { status, stdout } = tfcheck(["explain", "plan.json", "demo-compute-0", "--format", "json"]);
    expect(status).toBe(0);
    expect(JSON.parse(stdout).instances[0].steps.map((step) => step.status)).toContain("failing");
  });

  test("--help lists the commands and the options of a check", () => {
    const { status, stdout } = tfcheck(["plan.json", "--help"]);
    expect(status).toBe(0);
    for (const word of ["explain", "convert", "rules", "image", "init", "--fail-on"])
      expect(stdout).toContain(`\n  ${word} `);
  });

  test("--version prints the package's", () => {
    expect(tfcheck(["--version"]).stdout).toMatch(/^\d+\.\d+\.\d+\n$/);
  });
});
