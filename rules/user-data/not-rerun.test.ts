import { expect, test } from "vitest";
import { checkCase, findingsOf } from "../../test/harness.js";

const RULE = "user-data/not-rerun";

function updateFrom(userData) {
  const editPlan = (plan) => {
    const { change } = plan.resource_changes.find(({ type }) => type === "aws_instance");
    Object.assign(change, {
      actions: ["update"],
      before: { ...change.after, user_data: userData ?? change.after.user_data },
    });
  };
  return checkCase("aws-private-nat-healthy", { editPlan });
}

test("warns, though the instance does not boot, when user data changes in place", async () => {
  expect(findingsOf(await updateFrom("#!/bin/sh\ntrue\n"), RULE)).toMatchObject([
    { severity: "warning", fix: expect.stringContaining("user_data_replace_on_change") },
  ]);
});

test("passes an update that leaves it alone, and a new instance", async () => {
  expect(findingsOf(await updateFrom(undefined), RULE)).toEqual([]);
  expect(findingsOf(await checkCase("aws-private-nat-healthy"), RULE)).toEqual([]);
});
