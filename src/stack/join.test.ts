import { expect, test } from "vitest";
import { hole, symbol } from "../model/holes.js";
import { Unknown } from "../model/value.js";
import { agrees, join } from "./join.js";

const LATER = new Unknown("later");
const idOf = (address) => symbol({ address, path: ["id"] });
const joined = (planned, written) => join(planned, written, () => null, []);

test("known planned values win, and the HCL fills in the rest", () => {
  expect(joined([{ name: "plan", port: LATER, mac: LATER }], [{ name: "plan", port: idOf("a.a") }])).toEqual([
    { name: "plan", port: idOf("a.a"), mac: null },
  ]);
});

test("the elements of a set are paired by what is known of them", () => {
  const planned = [
    { cidr: "10.0.0.0/8", via: LATER },
    { cidr: "0.0.0.0/0", via: LATER },
  ];
  const written = [
    { cidr: "0.0.0.0/0", via: idOf("nat.a") },
    { cidr: "10.0.0.0/8", via: idOf("peer.a") },
  ];
  expect(joined(planned, written).map(({ via }) => via.reference.address)).toEqual(["peer.a", "nat.a"]);
});

test("an unknown whole does not make its parts unset", () => {
  expect(joined([{ port: LATER }], new Unknown("gap"))[0].port).toEqual(new Unknown("gap"));
});

test.each([
  [{ a: "true" }, { a: true }],
  [8443, "8443"],
  [
    ["b", "a"],
    ["a", "b"],
  ],
  [[{ a: 1, defaulted: false }], [{ a: 1 }]],
  [null, ""],
  ["a-10", `a-${hole(LATER)}`],
])("%j agrees with %j", (planned, written) => {
  expect(agrees(planned, written)).toBe(true);
});

test.each([
  [{ a: "pre" }, { a: "post" }],
  [{ a: "1.10" }, { a: "1.1" }],
  [{}, { added: "x" }],
  [[{ a: 1 }], [{ a: 1 }, { a: 2 }]],
  [[{ a: 1 }], []],
])("%j disagrees with %j", (planned, written) => {
  expect(agrees(planned, written)).toBe(false);
});
