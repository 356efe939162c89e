import { lstatSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../../test/harness.js";
import { decodeText, readText, writeAtomically } from "./files.js";
import { matchesGlob } from "./glob.js";
import { listOf } from "./words.js";

test.each([
  ["UTF-8 with a BOM", Buffer.from("\uFEFFaé")],
  ["UTF-16LE with a BOM", Buffer.from("\uFEFFaé", "utf16le")],
  ["UTF-16LE without one", Buffer.from("aé", "utf16le")],
  ["UTF-16BE", Buffer.from("\uFEFFaé", "utf16le").swap16()],
])("decodes %s", (_, bytes) => {
  expect(decodeText(bytes)).toBe("aé");
});

test("a file that cannot be read or written is named, with the cause", () => {
  const missing = path.join(scratch(), "no/file");
  expect(() => readText(missing)).toThrow(/cannot read .*no\/file: no such file/);
  expect(() => writeAtomically(missing, "")).toThrow(/cannot write .*no\/file: no such file/);
});

test("writing keeps a symbolic link, and leaves no temporary file", () => {
  const directory = scratch({ real: "old" });
  symlinkSync("real", path.join(directory, "link"));
  writeAtomically(path.join(directory, "link"), "new");
  expect(readFileSync(path.join(directory, "real"), "utf8")).toBe("new");
  expect(lstatSync(path.join(directory, "link")).isSymbolicLink()).toBe(true);
  expect(readdirSync(directory)).toEqual(["link", "real"]);
});

test.each([
  ['*.node["a"]', 'x.node["a"]', true],
  ["node[01]", "node0", false],
  ["a?c*", "abc", true],
  ["a*b", "aXbX", false],
  [`${"*a".repeat(50)}b`, "a".repeat(5000), false],
])("glob %#", (pattern, text, matches) => {
  expect(matchesGlob(pattern, text)).toBe(matches);
});

test("a long list is cut short", () => {
  expect(listOf(["a", "b", "c"])).toBe("a, b and c");
  expect(listOf(["a", "b", "c", "d"], 3)).toBe("a, b and 2 more");
});
