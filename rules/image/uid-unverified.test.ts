import { expect, test } from "vitest";
import { Unknown } from "../../src/model/value.js";
import { image, levelsOf, verdictsOf, volume } from "../../test/images.js";
import rule from "./uid-unverified.js";

const manifest = image("any", {});

test("names both images and every kept volume, and says how to make the manifests", () => {
  const sides = { before: { id: "1" }, after: { id: "2", name: "Rocky 9" } };
  const [fault] = verdictsOf(rule, {
    image: sides,
    volumes: [volume("state"), volume("home"), volume("tmp", { fate: "new" })],
  });
  expect(fault.level).toBe("warning");
  expect(fault.message).toContain("from 1 to Rocky 9 keeps volumes state and home,");
  expect(fault.fix).toContain("getent group' | tfcheck image scan - --name 1 --id 1 --output .tfcheck/images/1.json");
  expect(fault.fix).toContain("tfcheck image scan NEW.qcow2 --name 'Rocky 9' --id 2");
});

test("asks only for the manifest that is missing", () => {
  const [fault] = verdictsOf(rule, { before: manifest });
  expect(fault.evidence).toEqual(["no manifest for new"]);
  expect(fault.fix).not.toContain("getent");
});

test("tells two images of one name apart by id", () => {
  const [fault] = verdictsOf(rule, { image: { before: { id: "1", name: "hpc" }, after: { id: "2", name: "hpc" } } });
  expect(fault.message).toContain("from hpc (1) to hpc (2)");
});

test("says why an image is unknown", () => {
  const [fault] = verdictsOf(rule, { after: manifest, image: { before: new Unknown("the root is a snapshot") } });
  expect(fault.evidence).toEqual(["no manifest for an unknown image: the root is a snapshot"]);
});

test.each([
  ["both manifests", { before: manifest, after: manifest }],
  ["no swap", { image: { swapped: false } }],
  ["no kept volume", { volumes: [volume("data", { fate: "new" })] }],
  ["a volume with no owners", { owners: [] }],
])("passes with %s", (_, machine) => {
  expect(levelsOf(rule, machine)).toBe("");
});
