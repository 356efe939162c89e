import { expect, test } from "vitest";
import { HOLE, outcomesOn, playbooks, verdictsOn } from "../../test/metadata.js";
import rule from "./invalid-playbook.js";

test.each([
  { name: "example.site.setup" },
  { name: "example.site.roles.setup_1.yml", stage: "pre" },
  { name: "example.site.setup.yaml", stage: "post" },
])("accepts %j", (entry) => {
  expect(outcomesOn(rule, playbooks(entry))).toEqual([]);
});

test.each([
  [{ name: "a.b.c", stage: "Pre" }, "stage", 'stage = "pre"'],
  [{ name: "a.b.c", stage: "" }, "stage", "never runs"],
  [{ name: HOLE, stage: "final" }, "stage", '"final"'],
  [{ stage: "pre" }, "stage", "no name"],
  [{ name: "example.site.set-up" }, "name", "hyphens"],
  [{ name: "example.site.set-up.yml", stage: HOLE }, "name", "hyphens"],
  [{ name: "example.setup" }, "name", "three parts"],
  [{ name: "example.site.setup " }, "name", "only letters"],
  [{ name: "https://example.org/setup.yml" }, "name", "does not download"],
])("rejects entry %#", (entry, field, words) => {
  expect(verdictsOn(rule, playbooks(entry))).toEqual([
    { outcome: "error", key: `ansible_init_pb_0_${field}`, text: expect.stringContaining(words) },
  ]);
});

test.each([{ name: HOLE }, { name: "a.b.c", stage: HOLE }, { name: "/opt/set-up.yml" }, { name: "site.yml" }])(
  "leaves entry %# undecided",
  (entry) => {
    expect(outcomesOn(rule, playbooks(entry))).toEqual(["unchecked"]);
  },
);

test("items of a JSON list are judged alike, at the list's key", () => {
  const entries = { ansible_init_playbooks: '[{"name":"a.b.c","stage":"early"}]' };
  expect(verdictsOn(rule, entries, { encoding: "json" })).toEqual([
    {
      outcome: "error",
      key: "ansible_init_playbooks",
      text: expect.stringContaining("ansible_init_playbooks[0].stage"),
    },
  ]);
});
