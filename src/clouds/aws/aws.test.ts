import { describe, expect, test } from "vitest";
import { checkPlan, create, keep, machinesOf, planOf, refers, replace, UNKNOWN, update } from "../../../test/plans.js";
import { Unknown } from "../../model/value.js";
import { encodeBase64, sha1 } from "../shared/user-data.js";

const NODE = "aws_instance.node";
const GROUP = "aws_autoscaling_group.web";
const TEMPLATE = "aws_launch_template.web";
const SCRIPT = "#!/bin/sh\ntrue\n";
const machineOf = async (changes, options) => (await machinesOf(planOf(changes, options)))[0];

describe("user data", () => {
  test.each([
    ["provider 6's clear text", { user_data: SCRIPT }, SCRIPT],
    ["provider 5's hash of the text", { user_data: sha1(SCRIPT) }, SCRIPT],
    ["provider 5's hash of the decoded text", { user_data: sha1(SCRIPT) }, encodeBase64(SCRIPT)],
    ["user_data_base64", { user_data: UNKNOWN, user_data_base64: encodeBase64(SCRIPT) }, undefined],
  ])("is read from %s", async (_, after, written) => {
    const expressions = { [NODE]: written ? { user_data: { constant_value: written } } : {} };
    expect((await machineOf([create(NODE, after)], { expressions })).userData.content).toBe(SCRIPT);
  });

  test("the hash of nothing is no user data", async () => {
    expect((await machineOf([create(NODE, { user_data: sha1("") })])).userData.content).toBeNull();
  });

  test("a change in place is noticed, but not the upgrade from a hash to the same text", async () => {
    const changedInPlace = async (user_data) =>
      (await machineOf([update(NODE, { id: "i", user_data: sha1(SCRIPT) }, { user_data })])).userData.changedInPlace;
    expect((await changedInPlace("#!/bin/sh\nfalse\n")).fix).toContain("user_data_replace_on_change");
    expect(await changedInPlace(SCRIPT)).toBeUndefined();
  });
});

describe("an autoscaling group", () => {
  const template = {
    id: "lt",
    image_id: "ami-1",
    user_data: encodeBase64(SCRIPT),
    latest_version: 2,
    default_version: 2,
  };
  const group = (version) => keep(GROUP, { id: "g", launch_template: [{ id: "lt", version }] });
  const edited = (edits) => update(TEMPLATE, template, { latest_version: UNKNOWN, ...edits });

  test.each([
    ["$Latest", edited({}), true],
    ["$Default", keep(TEMPLATE, template), true],
    ["$Default", edited({}), false],
    ["$Default", edited({ update_default_version: true }), true],
    ["2", keep(TEMPLATE, template), true],
    ["1", keep(TEMPLATE, template), false],
  ])("at version %s is judged by the planned template: %#", async (version, planned, judged) => {
    const { userData } = await machineOf([planned, group(version)]);
    expect(userData.content).toEqual(judged ? SCRIPT : expect.any(Unknown));
  });

  test("boots when its template changes, and not otherwise", async () => {
    expect((await machineOf([edited({}), group("$Latest")])).boots).toBe(true);
    expect((await machineOf([keep(TEMPLATE, template), group("$Latest")])).boots).toBe(false);
  });

  test("is refused a template whose user data is not base64", async () => {
    const { userData } = await machineOf([keep(TEMPLATE, { ...template, user_data: SCRIPT }), group("$Latest")]);
    expect(userData).toMatchObject({
      refusal: { reason: expect.stringContaining("base64") },
      site: { address: TEMPLATE },
    });
  });

  test("launches from a launch configuration whose name is not yet known", async () => {
    const changes = [
      create("aws_launch_configuration.c", { name: UNKNOWN, image_id: "ami-2" }),
      create(GROUP, { launch_configuration: UNKNOWN }),
    ];
    const expressions = { [GROUP]: { launch_configuration: refers("aws_launch_configuration.c.name") } };
    expect((await machineOf(changes, { expressions })).image.after).toEqual({ id: "ami-2" });
  });
});

test.each([
  [{ device_name: "/dev/sdf", delete_on_termination: true }, ["deleted"]],
  [{ device_name: "/dev/sdf", delete_on_termination: false }, ["detached"]],
  [{ device_name: "/dev/xvda", delete_on_termination: true }, []],
])("replacing an instance that had %j", async (device, fates) => {
  const changes = [replace(NODE, { id: "i", ami: "ami-1", ebs_block_device: [device] }, { ebs_block_device: [] })];
  const { volumes } = await machineOf(changes, { expressions: { [NODE]: { ebs_block_device: [{}] } } });
  expect(volumes.map(({ fate }) => fate)).toEqual(fates);
});

test("machines of other clouds are counted and named", async () => {
  const { summary } = await checkPlan(planOf([create("hcloud_server.a"), create("aws_db_instance.b")]));
  expect(summary).toMatchObject({
    instances: 0,
    unmodelled: [{ type: "hcloud_server", addresses: ["hcloud_server.a"] }],
  });
});
