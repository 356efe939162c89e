import { expect, test } from "vitest";
import { ADDRESS, UNKNOWN } from "../../test/guest.js";
import { Unknown } from "../model/value.js";
import { readYaml, YamlProblem } from "./yaml.js";

test.each([
  ["yes", true],
  ["Off", false],
  ["y", "y"],
  ["~", null],
  ["22:22", 1342],
  ["0644", 420],
  ["0o644", "0o644"],
  ["0x1F", 31],
  ["-1_000", -1000],
  ["1e3", "1e3"],
  ["'yes'", "yes"],
])("%s means what it does to PyYAML", (written, value) => {
  expect(readYaml(`a: ${written}`).root.get("a").value).toBe(value);
});

test("keeps the last of two keys, and both their lines", () => {
  const { root, duplicates } = readYaml("a:\n  - 1\n__proto__: 2\na: 3\n");
  expect(JSON.stringify(root)).toBe('{"a":3,"__proto__":2}');
  expect(duplicates).toMatchObject([{ key: "a", discarded: { line: 1 }, kept: { line: 4 } }]);
});

test("a map's own keys beat merged ones", () => {
  expect(JSON.stringify(readYaml("a: &a {x: 1, y: 2}\nb: {y: 3, <<: *a}").root.get("b"))).toBe('{"y":3,"x":1}');
});

test.each([
  ["a: 1\nb: @secret\n", 2],
  ["a: 1\nb: 'secret\nc: 2\nd: 3\n", 2],
  ["a: 1\n\nb: !secret x\n", 3],
  ["a: 1\nb: *secret\n", 2],
  ['a: 1\nb: "\\qsecret"\n', 2],
])("gives the line of a fault, and never its text: %j", (text, line) => {
  expect(readYaml(text)).toMatchObject({ line, reason: expect.not.stringContaining("secret") });
});

test("refuses an alias bomb and deep nesting without calling them invalid", () => {
  const levels = Array.from({ length: 20 }, (_, at) => `a${at + 1}: &a${at + 1} [${Array(9).fill(`*a${at}`)}]`);
  expect(readYaml(["a0: &a0 x", ...levels].join("\n"))).toEqual(new Unknown(expect.stringContaining("aliases")));
  expect(readYaml("[".repeat(5000))).toEqual(new Unknown(expect.stringContaining("nests")));
});

test("reads around a line that is wholly unknown", () => {
  const { root, missing } = readYaml(`a: 1\n${UNKNOWN}\nb: 2\n`);
  expect([JSON.stringify(root), missing.reason]).toEqual(['{"a":1,"b":2}', "var.extra is not set"]);
});

test("blames the text only where no value of a hole could mend it", () => {
  expect(readYaml(`a: ${ADDRESS}\nb: @c\n`)).toBeInstanceOf(YamlProblem);
  expect(readYaml(`b: @c\n\n\na: ${UNKNOWN}\n`)).toBeInstanceOf(YamlProblem);
  expect(readYaml(`a: ${UNKNOWN}\n  b: c\n`)).toBeInstanceOf(Unknown);
});
