import path from "node:path";
import { expect, test } from "vitest";
import { CASES, scratch } from "../../test/harness.js";
import { convert } from "./convert.js";

const cwd = path.join(CASES, "hcl-sensitive-token-in-collection-url");

test("the joined view has the metadata that the plan hides, with references and positions", async () => {
  const [{ resources }] = await convert("plan.json", { cwd, resolved: true });
  const { values, positions } = resources.find(({ name, type }) => name === "control" && type.includes("instance"));
  expect(values.metadata).toMatchObject({
    ansible_init_coll_0_name: "(sensitive)",
    ansible_init_coll_0_type: "git",
    access_ip: { $ref: "openstack_networking_port_v2.control.all_fixed_ips[0]" },
  });
  expect(positions.metadata.file).toBe("main.tf");
});

test.each([
  ["plan.json", false],
  ["plan.json", true],
  [".", false],
  [".", true],
])("%s hides secrets (resolved: %s)", async (input, resolved) => {
  const text = JSON.stringify(await convert(input, { cwd, resolved }));
  expect(text).toContain("openstack_compute_instance_v2");
  expect(text).not.toContain("Vq7mTz41");
});

test("HCL's own secrets are masked", async () => {
  const hcl = `
    provider "openstack" { password = "hunter2" }
    variable "pin" {
      default   = "hunter3"
      sensitive = true
    }
    output "pins" {
      value     = { door = "hunter5" }
      sensitive = true
    }
    resource "a_b" "c" { x = sensitive("hunter4") }`;
  expect(JSON.stringify(await convert(".", { cwd: scratch({ "main.tf": hcl }) }))).not.toContain("hunter");
});

test("what a module's sensitive variable is given is masked, though nothing uses it", async () => {
  const files = {
    "main.tf": 'module "m" {\n  source = "./m"\n  pin = "hunter5"\n}',
    "m/main.tf": 'variable "pin" { sensitive = true }',
  };
  const m = { expressions: { pin: { references: ["var.code"] } }, module: { variables: { pin: { sensitive: true } } } };
  const configuration = { root_module: { module_calls: { m } } };
  const plan = { format_version: "1.2", planned_values: {}, variables: { code: { value: "hunter6" } }, configuration };
  const options = { cwd: scratch({ ...files, "plan.json": plan }), source: false };
  for (const input of [".", "plan.json"]) expect(JSON.stringify(await convert(input, options))).not.toContain("hunter");
});
