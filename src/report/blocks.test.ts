import { expect, test } from "vitest";
import { finding } from "../../test/reports.js";
import { gatherFindings } from "./blocks.js";

const sizesOf = (pairs, exact) =>
  gatherFindings(
    pairs.map(([address, message]) => finding({ address, message })),
    exact,
  ).map(({ length }) => length);

test.each([
  ["a number in a name", "a.b[0]", "Volume dev-1-scratch is lost.", "a.b[11]", "Volume dev-12-scratch is lost."],
  ["an index", "a.b[0]", "port.p[0] has no address.", "a.b[1]", "port.p[1] has no address."],
  ["the machine's key", 'a.b["a"]', "Volume dev-a has data.", 'a.b["b"]', "Volume dev-b has data."],
  ["a module's key", 'module.m["gpu"].a.b["x"]', "gpu-x is lost.", 'module.m["cpu"].a.b["y"]', "cpu-y is lost."],
])("messages that differ in %s are one block, unless exact", (_name, first, message, second, other) => {
  const pairs = [
    [first, message],
    [second, other],
  ];
  expect([sizesOf(pairs), sizesOf(pairs, true)]).toEqual([[2], [1, 1]]);
});

test.each([
  ["a port", "TCP 22 is blocked.", "TCP 443 is blocked."],
  ["an address", "No route to 10.0.0.1.", "No route to 10.0.0.2."],
  ["a word", "Volume home is lost.", "Volume state is lost."],
])("messages that differ in %s stay apart", (_name, message, other) => {
  expect(
    sizesOf([
      ["a.b[0]", message],
      ["a.b[1]", other],
    ]),
  ).toEqual([1, 1]);
});

test("two like faults on each machine are two blocks", () => {
  const pairs = [0, 1, 2].flatMap((node) =>
    [1, 2].map((disk) => [`a.b[${node}]`, `Volume n${node}-d${disk} is lost.`]),
  );
  expect(sizesOf(pairs)).toEqual([3, 3]);
});
