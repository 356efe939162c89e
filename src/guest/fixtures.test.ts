import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { play, UNKNOWN } from "../../test/guest.js";
import { ROOT } from "../../test/harness.js";

const fixtures = ["cloud-config", "ignition"].flatMap((format) => {
  const folder = path.join(ROOT, "testdata/guest", format);
  return readdirSync(folder).map((file) => ({ format, file, text: readFileSync(path.join(folder, file), "utf8") }));
});
const valid = fixtures.filter(({ file }) => file.startsWith("valid"));

const rejections = (text) =>
  play(text).defects.filter(({ kind, message, severity }) => kind !== "dropped" && message && severity !== "note");

test.each(fixtures)("$format/$file", ({ file, text }) => {
  expect(rejections(text)).toHaveLength(file.startsWith("valid") ? 0 : 1);
  expect(rejections(text.replaceAll("\n", "\r\n"))).toEqual(rejections(text));
});

test("making any word of a valid document unknown never makes it invalid", () => {
  for (const { text } of valid)
    for (const { index, 0: word } of text.matchAll(/(?<=[:[,-] ?"?)[\w/.]+/g))
      expect(
        rejections(text.slice(0, index) + UNKNOWN + text.slice(index + word.length)),
        `${word} in ${text}`,
      ).toEqual([]);
});

test("mutated documents never crash the reader", () => {
  const edit = fc.tuple(
    fc.nat(),
    fc.nat(6),
    fc.constantFrom(..."\n\t \"'`$(){}[]<>|&*!#:,-\\", UNKNOWN, "null", "<<E\n", "$(", ""),
  );
  const mutate = (text, [at, length, insert]) =>
    text.slice(0, at % (text.length + 1)) + insert + text.slice((at % (text.length + 1)) + length);
  fc.assert(
    fc.property(fc.constantFrom(...fixtures), fc.array(edit, { maxLength: 5 }), ({ text }, edits) => {
      expect(play(edits.reduce(mutate, text)).steps).toBeInstanceOf(Array);
    }),
    { seed: 1, numRuns: 1500 },
  );
});
