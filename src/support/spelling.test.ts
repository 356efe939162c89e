import { expect, test } from "vitest";
import { nearest } from "./spelling.js";

const CHOICES = ["network/no-dns", "network/no-route", "internalHosts", "uid", "warning"];

test.each([
  ["network/no-rotue", "network/no-route"],
  ["no-dns", "network/no-dns"],
  ["internal_hosts", "internalHosts"],
  ["UID", "uid"],
  ["warn", "warning"],
  ["colour", undefined],
  ["", undefined],
])("%j", (word, meant) => {
  expect(nearest(word, CHOICES)).toBe(meant);
});
