import { expect, test } from "vitest";
import { collections, HOLE, outcomesOn, SOUND, UNKNOWN, verdictsOn } from "../../test/metadata.js";
import rule from "./not-rerun.js";

const VERSION = "ansible_init_coll_0_version";

test("a changed, added or removed entry does not run", () => {
  expect(verdictsOn(rule, { ...SOUND, [VERSION]: "2.0.0" }, { before: SOUND })).toEqual([
    { outcome: "warning", key: VERSION, text: expect.stringContaining(VERSION) },
  ]);
  expect(outcomesOn(rule, SOUND, { before: {} })).toEqual(["warning"]);
  expect(outcomesOn(rule, {}, { before: SOUND })).toEqual(["warning"]);
});

test.each(["replace", "rebuild"])("a %s runs the agent again", (change) => {
  expect(outcomesOn(rule, { ...SOUND, [VERSION]: "2.0.0" }, { before: SOUND, change })).toEqual([]);
});

test("other keys may change, and a credential is part of its entry", () => {
  expect(outcomesOn(rule, { ...SOUND, role: "login" }, { before: SOUND })).toEqual([]);
  const withPassword = (password) => collections(`git+https://ci:${password}@git.example.org/site.git`);
  const [{ outcome, text }] = verdictsOn(rule, withPassword("hunter3"), { before: withPassword("hunter2") });
  expect(outcome).toBe("warning");
  expect(text).not.toContain("hunter");
});

test("an unknown value may be the old one, unless its key is new", () => {
  expect(outcomesOn(rule, { ...SOUND, [VERSION]: HOLE }, { before: SOUND })).toEqual(["unchecked"]);
  expect(outcomesOn(rule, UNKNOWN, { before: SOUND })).toEqual(["unchecked"]);
  expect(outcomesOn(rule, { ...SOUND, ansible_init_pb_1_name: HOLE }, { before: SOUND })).toEqual(["warning"]);
});
