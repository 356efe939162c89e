import { expect, test } from "vitest";
import { collections, HOLE, outcomesOn, playbooks, SOUND, verdictsOn } from "../../test/metadata.js";
import rule from "./playbook-without-collection.js";

const REPOSITORY = "https://git.example.org/ops/site.git";
const PLAY = playbooks("example.site.setup");
const OTHER = { ...collections("example.other"), ...PLAY };

test("passes when an entry or the image supplies the collection", () => {
  expect(outcomesOn(rule, SOUND)).toEqual([]);
  expect(
    outcomesOn(rule, { ...collections({ name: "example.site", type: "git", source: REPOSITORY }), ...PLAY }),
  ).toEqual([]);
  expect(outcomesOn(rule, OTHER, { agent: { installed: true, collections: ["example.site"] } })).toEqual([]);
});

test("only a manifest that lists the image's collections makes it an error", () => {
  expect(outcomesOn(rule, OTHER)).toEqual(["warning"]);
  expect(outcomesOn(rule, OTHER, { agent: { installed: true } })).toEqual(["warning"]);
  expect(verdictsOn(rule, OTHER, { agent: { installed: true, collections: [] } })).toEqual([
    { outcome: "error", key: "ansible_init_pb_0_name", text: expect.stringContaining('coll_1_name = "example.site"') },
  ]);
});

test("a repository may hold it, until `provides` says what it holds", () => {
  const entries = { ...collections("git+https://ci:secret@git.example.org/ops/site#sub,v1"), ...PLAY };
  expect(outcomesOn(rule, entries)).toEqual(["unchecked"]);
  expect(outcomesOn(rule, entries, { provides: { [REPOSITORY]: ["example.site"] } })).toEqual([]);
  expect(outcomesOn(rule, entries, { provides: { [REPOSITORY]: ["example.other"] } })).toEqual(["warning"]);
});

test("unknown names and stages are unchecked", () => {
  expect(outcomesOn(rule, { ...collections(HOLE), ...PLAY })).toEqual(["unchecked"]);
  expect(outcomesOn(rule, playbooks(HOLE))).toEqual(["unchecked"]);
  expect(outcomesOn(rule, playbooks({ name: "a.b.c", stage: HOLE }))).toEqual(["unchecked"]);
});

test("is silent when another rule reports the cause", () => {
  expect(outcomesOn(rule, { ...collections("example-site"), ...PLAY })).toEqual([]);
  expect(outcomesOn(rule, { ansible_init_collections: '["example.site"]', ...PLAY })).toEqual([]);
  expect(outcomesOn(rule, playbooks({ name: "a.b.c", stage: "never" }))).toEqual([]);
  expect(outcomesOn(rule, PLAY, { agent: { installed: false } })).toEqual([]);
  expect(outcomesOn(rule, PLAY, { variables: { ansible_init_collections: [{ name: "example.site" }] } })).toEqual([]);
});
