import { expect, test } from "vitest";
import { levelsOf, mounting, verdictsOf, volume } from "../../test/images.js";
import rule from "./device-order.js";

const two = [volume("a"), volume("b")];

test("notes the /dev names, once", () => {
  expect(
    verdictsOf(rule, { volumes: two, userData: mounting(["/dev/vdb", "/a"], ["/dev/nvme2n1p1", "/b"]) }),
  ).toMatchObject([{ level: "note", message: expect.stringContaining("/dev/vdb and /dev/nvme2n1p1") }]);
});

test.each([
  ["one volume", [volume("a")], "/dev/vdb"],
  [
    "one volume and the one that it replaces",
    [volume("a", { fate: "new" }), volume("a", { fate: "deleted" })],
    "/dev/vdb",
  ],
  ["a label", two, "LABEL=a"],
  ["a partition of the root disk", two, "/dev/vda2"],
])("passes with %s", (_, volumes, device) => {
  expect(levelsOf(rule, { volumes, userData: mounting([device, "/a"]) })).toBe("");
});
