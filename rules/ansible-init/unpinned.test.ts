import { expect, test } from "vitest";
import { collections, HOLE, outcomesOn, verdictsOn } from "../../test/metadata.js";
import rule from "./unpinned.js";

const GIT = "git+https://git.example.org/site.git";

test.each([
  [{ name: "example.site" }, "no version"],
  [{ name: "example.site", version: "*" }, "no version"],
  [{ name: "example.site", version: ">=1.0.0" }, ">=1.0.0"],
  [{ name: GIT, version: "" }, "no version"],
  [{ name: GIT, version: "main" }, "branch main"],
  [{ name: GIT, version: "stable/2025.1" }, "branch stable/2025.1"],
  [{ name: `${GIT},devel`, version: "v1.0.0" }, "after the comma"],
])("%j moves", (entry, words) => {
  expect(verdictsOn(rule, collections(entry))).toMatchObject([
    { outcome: "note", text: expect.stringContaining(words) },
  ]);
});

test.each([
  { name: "example.site", version: "1.4.0" },
  { name: GIT, version: "v1.4.0" },
  { name: GIT, version: "deadbeef" },
  { name: `${GIT},v2`, version: "main" },
  { name: "https://files.example.org/site.tar.gz" },
  { name: "not a name" },
])("%j draws no advice", (entry) => {
  expect(outcomesOn(rule, collections(entry))).toEqual([]);
});

test("an unknown version is unchecked", () => {
  expect(outcomesOn(rule, collections({ name: GIT, version: HOLE }))).toEqual(["unchecked"]);
});
