import { expect, test } from "vitest";
import { HOLE, outcomesOn, verdictsOn } from "../../test/metadata.js";
import rule from "./order.js";

const at = (stages) =>
  Object.fromEntries(
    Object.entries(stages).flatMap(([index, stage]) => [
      [`ansible_init_pb_${index}_name`, `a.b.p${index}`],
      [`ansible_init_pb_${index}_stage`, stage],
    ]),
  );

test("10 runs before 2", () => {
  const [verdict, ...others] = verdictsOn(rule, at({ 1: "pre", 2: "pre", 10: "pre" }));
  expect(others).toEqual([]);
  expect(verdict).toMatchObject({ outcome: "warning", key: "ansible_init_pb_10_name" });
  expect(verdict.text).toContain("in the order 1, 10 and 2");
  expect(verdict.text).toContain("ansible_init_pb_02_name");
  expect(outcomesOn(rule, at({ step2: "post", step10: "post" }))).toEqual(["warning"]);
});

test.each([
  { "02": "post", 10: "post" },
  { 2: "pre", 10: "post" },
  { 1: "post", 10: "post", 20: "post" },
  { b: "post", a: "post", 3: "post" },
])("%j run as they are numbered", (stages) => {
  expect(outcomesOn(rule, at(stages))).toEqual([]);
});

test("an unknown stage matters only where the order could be wrong", () => {
  expect(outcomesOn(rule, at({ 2: "pre", 10: HOLE }))).toEqual(["unchecked"]);
  expect(outcomesOn(rule, at({ 2: "pre", 3: HOLE }))).toEqual([]);
});

test("a JSON list runs in its own order", () => {
  const list = JSON.stringify(Array.from({ length: 11 }, (_, index) => ({ name: `a.b.p${index}` })));
  expect(outcomesOn(rule, { ansible_init_playbooks: list }, { encoding: "json" })).toEqual([]);
});
