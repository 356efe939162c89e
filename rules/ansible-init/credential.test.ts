import { expect, test } from "vitest";
import { collections, HOLE, outcomesOn, verdictsOn } from "../../test/metadata.js";
import rule from "./credential.js";

test("names the key, and never the credential", () => {
  const [verdict] = verdictsOn(rule, collections({ type: "git", source: "https://ci:hunter2@git.example.org/a.git" }));
  expect(verdict).toMatchObject({ outcome: "warning", key: "ansible_init_coll_0_source" });
  expect(verdict.text).not.toContain("hunter2");
});

test.each([
  ["git+https://deploy@git.example.org/a.git", []],
  ["git@git.example.org:ops/a.git", []],
  ["example.site", []],
  [`git+https://git.example.org/${HOLE}.git`, []],
  ["https://files.example.org/a.tar.gz?private_token=abc", ["warning"]],
  [`git+https://ci:${HOLE}@git.example.org/a.git`, ["warning"]],
  [`git+https://${HOLE}@git.example.org/a.git`, ["unchecked"]],
  [HOLE, ["unchecked"]],
])("name %#", (name, outcomes) => {
  expect(outcomesOn(rule, collections(name))).toEqual(outcomes);
});

test("a credential is exposed even if the agent never uses it", () => {
  const name = "git+https://ci:hunter2@git.example.org/a.git";
  expect(outcomesOn(rule, { ...collections(name), ansible_init_disable: "true" })).toEqual(["warning"]);
  expect(outcomesOn(rule, { ansible_init_collections: JSON.stringify([{ name }]) })).toEqual(["warning"]);
});
