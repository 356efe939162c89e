import { expect, test } from "vitest";
import { Unknown } from "../../src/model/value.js";
import { cloudConfig, image, levelsOf, userPin, verdictsOf } from "../../test/images.js";
import shift from "./uid-shift.js";
import rule from "./uid-unpinned.js";

const images = { before: image("old", {}), after: image("new", {}) };
const declared = { ...images, owners: ["app"] };

test("warns about an owner that is in neither image", () => {
  const [fault, ...others] = verdictsOf(rule, declared);
  expect(others).toEqual([]);
  expect(fault).toMatchObject({ level: "warning", message: expect.stringContaining("ids of app") });
  expect(fault.fix).toContain('"app": { uid: UID, gid: GID }');
});

test.each([
  ["a pin", { pins: [userPin("app", 900)] }, ""],
  ["a pin of its group alone", { pins: [userPin("app", undefined, 900, { kind: "group" })] }, "warning"],
  ["a uid in cloud-config", { userData: cloudConfig({ users: [{ name: "app", uid: 900 }] }) }, ""],
  ["useradd in bootcmd", { userData: cloudConfig({ bootcmd: ["useradd -r -u 900 app"] }) }, ""],
  ["no uid in cloud-config", { userData: cloudConfig({ users: [{ name: "app" }] }) }, "warning"],
  [
    "a gid but no uid",
    { userData: cloudConfig({ bootcmd: ["groupadd -g 900 app", "useradd -g app app"] }) },
    "warning",
  ],
  ["no swap", { image: { swapped: false } }, ""],
])("with %s", (_, fields, expected) => {
  expect(levelsOf(rule, { ...declared, ...fields })).toBe(expected);
});

test.each([
  ["unknown user data", { userData: new Unknown("only its hash is known") }],
  ["an unresolved pin", { pins: [userPin("app", undefined, undefined, { unresolved: "its uid is an expression" })] }],
])("is unchecked with %s", (_, fields) => {
  expect(levelsOf(rule, { ...declared, ...fields })).toBe("unchecked");
  expect(levelsOf(shift, { ...declared, ...fields })).toBe("");
});

test("finds an undeclared owner among the users whom user data creates", () => {
  const userData = (point) => cloudConfig({ users: [{ name: "ana" }], mounts: [["LABEL=data", point]] });
  expect(levelsOf(rule, { ...images, userData: userData("/home") })).toBe("warning note");
  expect(levelsOf(rule, { ...images, userData: userData("/scratch") })).toBe("note");
});

test("notes a volume with no declared owners, with or without manifests", () => {
  expect(verdictsOf(rule, {})).toMatchObject([
    { level: "note", message: expect.stringContaining("No owners are declared for data") },
  ]);
  expect(levelsOf(rule, { owners: [] })).toBe("");
});

test("notes a change that ignore_changes hides, with the accounts that it would move", () => {
  const [after, ignored] = [27, 28].map((uid) => image("i", { mysql: [uid, 27], chrony: [uid + 900, 900] }));
  const hidden = { swapped: false, after: { name: "old" }, ignored: { name: "next" } };
  expect(verdictsOf(rule, { after, ignored, image: hidden })).toMatchObject([
    {
      level: "note",
      message: expect.stringContaining("from old to next"),
      evidence: [expect.stringContaining("of mysql differ")],
    },
  ]);
});
