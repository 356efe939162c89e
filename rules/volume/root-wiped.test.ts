import { expect, test } from "vitest";
import { Unknown } from "../../src/model/value.js";
import { checkCase, outcomeOf } from "../../test/harness.js";
import { levelsOf } from "../../test/images.js";
import rule from "./root-wiped.js";

test.each([
  ["image-swap-without-volume", "note"],
  ["image-by-name", "clean"],
  ["image-volume-root-same-image", "clean"],
])("%s is %s", async (name, expected) => {
  expect(outcomeOf(await checkCase(name), rule.id)).toBe(expected);
});

test("is unchecked when the kind of root is unknown", () => {
  expect(levelsOf(rule, { change: "rebuild", image: { root: new Unknown("it is computed") } })).toBe("unchecked");
});
