import path from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../../test/harness.js";
import { loadManifests, readManifest } from "./manifests.js";

const manifest = (name, ids, uid = 1) => ({ version: 1, name, ids, users: { a: { uid, gid: 1 } }, groups: {} });
const read = (content) => readManifest(path.join(scratch({ "m.json": content }), "m.json"));
const lookUpIn = (...manifests) =>
  loadManifests([scratch({ "README.md": "", ...Object.fromEntries(manifests.map((one, at) => [`${at}.json`, one])) })]);
const TEXT = JSON.stringify(manifest("rocky", ["a1"]), null, "\t");

test.each([
  ["CRLF and a BOM", `\uFEFF${TEXT.replaceAll("\n", "\r\n")}`],
  ["UTF-16", Buffer.from(`\uFEFF${TEXT}`, "utf16le")],
])("reads %s", async (_, content) => {
  expect(await read(content)).toEqual(manifest("rocky", ["a1"]));
});

test.each([
  [TEXT.replace('"uid"', '"udi"'), 'm.json:9: unknown key "udi" in users.a; did you mean "uid"?'],
  [TEXT.replace('"gid": 1', '"gid": "1"'), "m.json:10: users.a.gid must be a whole number: remove the quotes"],
  [TEXT.replace('"version": 1', '"version": 2'), "m.json:2: this is format version 2"],
  [TEXT.replace('"a1"', '"a1",'), "m.json:6: this is not valid JSON"],
  [TEXT.replace('"rocky"', "rocky"), "m.json:3: this is not valid JSON"],
  [TEXT.slice(0, -2), "m.json:13: this is not valid JSON"],
  ['{"version": 1, "name": "a", "users": {}}', 'm.json:1: the file lacks the key "groups"'],
  ['{"builds": []}', "m.json is not an image manifest"],
  ["", "m.json is empty"],
])("names fault %#", async (content, message) => {
  await expect(read(content)).rejects.toThrow(message);
});

test("finds a manifest by any id, else by name", async () => {
  const find = await lookUpIn(manifest("old", ["A1", "a2"]), manifest("new", undefined, 2));
  expect(find({ id: "a1", name: "new" }).name).toBe("old");
  expect(find({ id: "other", name: "old" }).name).toBe("old");
  expect(find({ name: "new" }).name).toBe("new");
  expect(find({ id: "other", name: "constructor" })).toBeUndefined();
});

test("builds that share a name are told apart by id alone", async () => {
  const find = await lookUpIn(manifest("rocky", ["a1"], 1), manifest("rocky", ["a2"], 2));
  expect(find({ id: "a2", name: "rocky" }).users.a.uid).toBe(2);
  expect(find({ name: "rocky" })).toBeUndefined();
});

test("manifests that disagree about one image are refused, and copies are not", async () => {
  await expect(lookUpIn(manifest("a", ["a1"], 1), manifest("b", ["a1"], 2))).rejects.toThrow(
    /0\.json and .*1\.json both describe image id a1/,
  );
  await expect(lookUpIn(manifest("a", ["a1"], 1), manifest("a", undefined, 2))).rejects.toThrow("give each its `ids`");
  expect((await lookUpIn(manifest("a", ["a1"]), manifest("a", ["a1"])))({ name: "a" })).toBeDefined();
});

test("a named path must exist", async () => {
  await expect(loadManifests([path.join(scratch(), "nowhere")])).rejects.toThrow(/image manifests.*no such file/);
});
