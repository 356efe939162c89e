import { expect, test } from "vitest";
import { Unknown } from "../../src/model/value.js";
import { checkCase, findingsOf, outcomeOf } from "../../test/harness.js";
import { levelsOf } from "../../test/images.js";
import rule from "./rebuild-rejected.js";

test("reports another image on a volume-backed root", async () => {
  expect(findingsOf(await checkCase("image-rebuild-rejected"), rule.id)).toMatchObject([
    { severity: "error", message: expect.stringContaining("from image hpc-2207") },
  ]);
});

test("passes the image that the root volume came from", async () => {
  expect(outcomeOf(await checkCase("image-volume-root-same-image"), rule.id)).toBe("clean");
});

test("is unchecked when the root volume's image is unknown", () => {
  expect(levelsOf(rule, { image: { rejectedRebuild: new Unknown("it came from a snapshot") } })).toBe("unchecked");
});
