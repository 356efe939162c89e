import { expect, test } from "vitest";
import { APPENDING_MERGE } from "../../src/guest/cloud-init/merge.js";
import { checkGuests, cloudConfig, multipart } from "../../test/guest.js";
import { findingsOf, outcomeOf } from "../../test/harness.js";

const RULE = "user-data/dropped";
const packages = (...names) => cloudConfig({ packages: names });
const APPENDS = `X-Merge-Type: ${APPENDING_MERGE}`;
const NAMED = 'Content-Disposition: attachment; filename="a.sh"';

test.each([
  ["a repeated nested key", "warning", "#cloud-config\nwrite_files:\n  - path: /a\n    path: /b\n"],
  ["a repeated key with the same value", "clean", "#cloud-config\nlocale: C\nlocale: C\n"],
  ["a repeated key with an unknown value", "unchecked", "#cloud-config\nlocale: C\nlocale: @unknown@\n"],
  [
    "a repeated key in Ignition",
    "warning",
    '{"ignition": {"version": "3.3.0"},\n"passwd": {"users": [{"name": "a"}]},\n"passwd": {}}',
  ],
  ["a later part's list", "warning", multipart(packages("a"), packages("b"))],
  ["a later list that holds the earlier", "clean", multipart(packages("a"), packages("a", "b"))],
  ["parts with different keys", "clean", multipart(packages("a"), cloudConfig({ locale: "C" }))],
  ["an appending merge", "clean", multipart(packages("a"), [packages("b"), APPENDS])],
  ["a merge type on the earlier part only", "warning", multipart([packages("a"), APPENDS], packages("b"))],
  [
    "a scalar under no_replace",
    "warning",
    multipart(cloudConfig({ locale: "C" }), [cloudConfig({ locale: "en" }), APPENDS]),
  ],
  ["two scripts of one name", "warning", multipart(["#!/bin/sh\na", NAMED], ["#!/bin/sh\nb", NAMED])],
])("%s: %s", async (_, outcome, userData) => {
  expect(outcomeOf(await checkGuests(userData), RULE)).toBe(outcome);
});

test("names the key, both parts and the merge type that mends it", async () => {
  expect(findingsOf(await checkGuests(multipart(packages("a"), packages("b"))), RULE)).toMatchObject([
    {
      message: "The key packages of part 2 silently replaces the one of part 1.",
      fix: expect.stringContaining(APPENDING_MERGE),
    },
  ]);
});

test("does not quote a repeated key that is no name", async () => {
  const [finding] = findingsOf(await checkGuests("#cloud-config\nroot:hunter2: a\nroot:hunter2: b\n"), RULE);
  expect(JSON.stringify(finding)).not.toContain("hunter2");
});
