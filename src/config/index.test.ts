import path from "node:path";
import { describe, expect, test } from "vitest";
import { scratch } from "../../test/harness.js";
import { InputError } from "../support/errors.js";
import { expectationsFor, lineOfKey, loadSettings } from "./index.js";

const load = (text, files = {}) => loadSettings({ directories: [scratch({ "tfcheck.yaml": text, ...files })] });

async function problemIn(text) {
  const error = await load(text).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  return error.message.replaceAll(/^.*tfcheck\.yaml:?/gm, "");
}

describe("loading", () => {
  const TEXT =
    "rules:\n  ansible-init/unpinned: off\nignore: [\n  { rule: a/b, until: 2030-01-01, reason: café },\n]\n";

  test.each([
    ["plain", TEXT],
    ["CRLF", TEXT.replaceAll("\n", "\r\n")],
    ["a BOM", `\uFEFF${TEXT}`],
    ["UTF-16", Buffer.from(`\uFEFF${TEXT}`, "utf16le")],
    ["a YAML 1.1 directive", `%YAML 1.1\n---\n${TEXT}`],
    ["a version", `version: 1\n${TEXT}`],
  ])("off and dates stay text, with %s", async (_, text) => {
    expect(await load(text)).toMatchObject({
      rules: { "ansible-init/unpinned": "off" },
      ignore: [{ rule: "a/b", until: "2030-01-01", reason: "café" }],
    });
  });

  test.each(["", "# nothing\n", "---\n", "rules:\nimages:\npins:\n  users:\n"])("%j sets nothing", async (text) => {
    expect({ ...(await load(text)), file: undefined }).toEqual(await loadSettings({ directories: [] }));
  });

  test("anchors and merge keys work", async () => {
    const { networks } = await load("networks:\n  - &site { match: a, dns: none }\n  - { <<: *site, match: b }\n");
    expect(networks[1]).toEqual({ match: "b", dns: "none" });
  });

  test("paths are relative to the file, with either separator", async () => {
    const { file, images, plugins } = await load("images: ['a\\b']\nplugins: [./rules.mjs]", { "a/b/.keep": "" });
    expect([...images, ...plugins].map((found) => path.relative(path.dirname(file), found))).toEqual([
      path.join("a", "b"),
      "rules.mjs",
    ]);
  });

  test("pins may name any account", async () => {
    const { pins } = await load("pins:\n  users: { __proto__: { uid: 5 } }\n  groups: { constructor: { gid: 6 } }");
    expect(pins).toMatchObject([
      { kind: "user", name: "__proto__", uid: 5 },
      { kind: "group", name: "constructor", gid: 6 },
    ]);
  });
});

describe("problems", () => {
  test.each([
    ["\nnetwork: []", '2: unknown key "network"; did you mean "networks"?'],
    ["ansible_init: {}", '1: unknown key "ansible_init"; did you mean "ansibleInit"?'],
    ["volumes:\n  - match: a\n  - mach: b", '3: unknown key "mach" in volumes[1]; did you mean "match"?'],
    ["volumes:\n  - match: a\n    size: 3", '3: unknown key "size" in volumes[0]; expected match or owners'],
    ["volumes:\n  - match: a\n  - owners: []", '3: volumes[1] lacks the key "match"'],
    ["volumes:\n  - match: a\n    owners:", "3: volumes[0].owners must be a list, and is empty"],
    ["rules:\n  a/b: warn", '2: rules.a/b must be off, note, warning or error; did you mean "warning"?'],
    ["images: here", "1: images must be a list: put the value in [brackets]"],
    ["images:\n  - nowhere", "2: images names nowhere, which does not exist (paths are relative to this file)"],
    ["pins:\n  users:\n    a: { uid: -1 }", "3: pins.users.a.uid must be from 0 to 4294967295"],
    ["pins:\n  users:\n    a: {}", "3: pins.users.a needs uid or gid"],
    ["ignore:\n  - rule: a\n    until: 1/2/2030", "3: ignore[0].until must be a date, written YYYY-MM-DD"],
    [
      "ignore:\n  - { rule: a, until: 2030-02-30 }",
      "2: ignore[0].until is 2030-02-30, which is no day of the calendar (write YYYY-MM-DD)",
    ],
    ["version: 2\nnew: 1", "1: this is format version 2, and this tfcheck reads version 1: upgrade tfcheck"],
    ["- a", "1: the file must be a map of keys"],
    ["rules: {}\nrules: {}", "2: this key is given twice"],
    ["volumes:\n  - match: *-state", "2: a value that starts with * needs quotes, unless it names an anchor"],
    ["rules:\n\ta: off", "2: a tab is used for indentation"],
    ["rules: {}\n---\nimages: []", " holds several YAML documents; remove the --- between them"],
  ])("%j", async (text, message) => {
    expect(await problemIn(text)).toBe(message);
  });

  test("are all reported, in the file's order", async () => {
    expect(await problemIn("volumes: 1\nrules: 1\nx: 1")).toMatch(/^1: .*\n2: .*\n3: .*$/);
  });

  test("a later layer can ask for a key's line", async () => {
    const { file } = await load("rules:\n  a/b: off\nignore:\n  - match: x\n    rule: c/d\n");
    expect([await lineOfKey(file, ["rules", "a/b"]), await lineOfKey(file, ["ignore", 0, "rule"])]).toEqual([2, 5]);
  });
});

describe("discovery", () => {
  async function found(files, directories, cwd = ".") {
    const root = scratch(Object.fromEntries(files.map((file) => [file, "{}"])));
    const inRoot = (name) => path.join(root, name);
    const settings = await loadSettings({ directories: directories.map(inRoot), cwd: inRoot(cwd) });
    return [settings.file ?? [], settings.images].flat().map((file) => path.relative(root, file).replaceAll("\\", "/"));
  }

  test("tries the directories themselves before any parent", async () => {
    expect(await found([".git", "tfcheck.yaml", "out/tfcheck.json"], ["a/b", "out"])).toEqual(["out/tfcheck.json"]);
    expect(await found([".git", "tfcheck.yml", "tfcheck.json"], ["a/b"], "a/b")).toEqual(["tfcheck.yml"]);
  });

  test("stops at the repository's root, and outside one at the working directory", async () => {
    expect(await found(["tfcheck.yaml", "a/.git"], ["a/b"])).toEqual([]);
    expect(await found(["tfcheck.yaml"], ["a/b"])).toEqual(["tfcheck.yaml"]);
    expect(await found(["tfcheck.yaml"], ["a/b"], "a")).toEqual([]);
  });

  test("finds the default images with or without a file", async () => {
    expect(await found([".tfcheck/images/a.json"], ["a"])).toEqual([".tfcheck/images"]);
    expect(await found([".tfcheck/images/a.json", "tfcheck.yaml"], ["a"])).toEqual(["tfcheck.yaml", ".tfcheck/images"]);
  });

  test("a report named tfcheck.json is not a configuration", async () => {
    const directory = scratch({ "tfcheck.json": { version: 1, findings: [] } });
    expect((await loadSettings({ directories: [directory] })).file).toBeUndefined();
  });

  test("a named file must exist", async () => {
    await expect(loadSettings({ file: path.join(scratch(), "x.yaml"), directories: [] })).rejects.toThrow(
      "no such file",
    );
  });
});

test("every matching entry applies, and the last one decides ansibleInit", async () => {
  const settings = await load(`instances:
  - { match: "*", ansibleInit: required, playbooks: [a.b.c], needs: { users: [slurm] } }
  - { match: 'vm.node["lab-*"]', ansibleInit: optional, playbooks: [a.b.c, a.b.d] }
  - { match: bastion, fetches: [https://example.org] }`);
  expect(expectationsFor(settings, { address: 'vm.node["lab-0"]', name: "bastion" })).toEqual({
    ansibleInit: "optional",
    collections: [],
    playbooks: ["a.b.c", "a.b.d"],
    fetches: ["https://example.org"],
    needs: { users: ["slurm"], groups: [] },
  });
  expect(expectationsFor(settings, { address: "vm.other" })).toMatchObject({ ansibleInit: "required", fetches: [] });
});
