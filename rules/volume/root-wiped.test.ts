import { expect, test } from "vitest";
import { checkCase, outcomeOf } from "../../test/harness.js";
import rule from "./root-wiped.js";

test.each([
  ["image-swap-without-volume", "note"],
  ["image-rebuild-rejected", "clean"],
  ["image-by-name", "clean"],
  ["image-volume-root-same-image", "clean"],
])("%s is %s", async (name, expected) => {
  expect(outcomeOf(await checkCase(name), rule.id)).toBe(expected);
});
