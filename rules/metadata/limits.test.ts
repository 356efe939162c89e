import { expect, test } from "vitest";
import { ADDRESS_HOLE, HOLE, outcomesOn, UNKNOWN, verdictsOn } from "../../test/metadata.js";
import rule from "./limits.js";

const items = (amount) => Object.fromEntries(Array.from({ length: amount }, (_, index) => [`k${index}`, ""]));

test("accepts what is just within the limits, counting code points", () => {
  expect(outcomesOn(rule, { ["k".repeat(255)]: "🙂".repeat(255), "a-Z_0:9. ": "", ...items(126) })).toEqual([]);
});

test.each([
  ["hosts", "x".repeat(256), "256 characters"],
  ["hosts", "x".repeat(256) + HOLE, "at least 256"],
  ["k".repeat(256), "", "256 characters"],
  ["kubernetes.io/role", "", '"/"'],
  ["rôle", "", '"ô"'],
  ["", "", "empty"],
])("rejects item %#", (key, value, words) => {
  const verdicts = verdictsOn(rule, { [key]: value });
  expect(verdicts).toEqual([{ outcome: "error", key, text: expect.stringContaining(words) }]);
  expect(verdicts[0].text).not.toContain("xxx");
});

test("the quota is a warning", () => {
  expect(outcomesOn(rule, items(129))).toEqual(["warning"]);
  expect(outcomesOn(rule, items(129), { change: "update" })).toEqual(["warning"]);
});

test("an unknown address is short, and any other unknown value may be long", () => {
  expect(outcomesOn(rule, { access_ip: ADDRESS_HOLE })).toEqual([]);
  expect(outcomesOn(rule, { peers: ADDRESS_HOLE.repeat(20) })).toEqual(["unchecked"]);
  expect(outcomesOn(rule, { motd: HOLE })).toEqual(["unchecked"]);
  expect(outcomesOn(rule, UNKNOWN)).toEqual(["unchecked"]);
});
