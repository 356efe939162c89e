import { expect, test } from "vitest";
import { HOLE, outcomesOn, SOUND, verdictsOn } from "../../test/metadata.js";
import rule from "./disabled.js";

test.each([
  ["true", ["warning"]],
  ["TRUE", ["warning"]],
  ["false", []],
  ["", []],
  ["yes", ["note"]],
  [HOLE, ["unchecked"]],
])("entries beside flag %#", (flag, outcomes) => {
  expect(outcomesOn(rule, { ...SOUND, ansible_init_disable: flag })).toEqual(outcomes);
});

test("points at the flag and counts what is ignored", () => {
  expect(verdictsOn(rule, { ...SOUND, ansible_init_disable: "True" })).toMatchObject([
    { key: "ansible_init_disable", text: expect.stringContaining("1 collection and 1 playbook") },
  ]);
});

test("disabling an agent that has nothing to do is fine", () => {
  expect(outcomesOn(rule, { ansible_init_disable: "true" })).toEqual([]);
});
