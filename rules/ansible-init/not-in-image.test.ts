import { expect, test } from "vitest";
import { outcomesOn, SOUND, UNKNOWN, verdictsOn } from "../../test/metadata.js";
import rule from "./not-in-image.js";

const agent = { installed: false };

test("entries on an image without the agent", () => {
  expect(verdictsOn(rule, SOUND, { agent })).toMatchObject([
    { outcome: "error", text: expect.stringContaining("rocky-9") },
  ]);
});

test("passes when the image has the agent, has no manifest, or is asked for nothing", () => {
  expect(outcomesOn(rule, SOUND, { agent: { installed: true } })).toEqual([]);
  expect(outcomesOn(rule, SOUND)).toEqual([]);
  expect(outcomesOn(rule, { role: "login" }, { agent })).toEqual([]);
});

test("unknown metadata may ask for something", () => {
  expect(outcomesOn(rule, UNKNOWN, { agent })).toEqual(["unchecked"]);
});
