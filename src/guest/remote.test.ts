import { expect, test } from "vitest";
import { ADDRESS, UNKNOWN } from "../../test/guest.js";
import { hasHole } from "../model/holes.js";
import { gitRemoteOf, remoteOf } from "./remote.js";

test.each([
  ["https://user:p@ss@example.org:8443/a?b#c", "example.org", [8443]],
  ["HTTP://example.org", "example.org", [80]],
  ["http://[2001:db8::1]:81/", "2001:db8::1", [81]],
  [`https://${ADDRESS}/a`, ADDRESS, [443]],
  [`https://${UNKNOWN}/a`, UNKNOWN, []],
  [`https://u:${UNKNOWN}@example.org/${UNKNOWN}`, "example.org", [443]],
  [`https://example.org:${UNKNOWN}`, "example.org", []],
  ["git@example.org:ops/site.git", "example.org", [22]],
  ["git+ssh://git@example.org:2222/site", "example.org", [2222]],
  ["git://example.org/site", "example.org", [9418]],
])("%s", (url, host, ports) => {
  expect(gitRemoteOf(url)).toMatchObject({ host, ports });
});

test("a path needs no network", () => {
  expect(["/srv/site", "file:///srv/site", ""].map((url) => remoteOf(url, "http"))).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
});

test("part of a password is never taken for the host", () => {
  expect(hasHole(remoteOf("https://deploy:pass/word@example.org/").host)).toBe(true);
});
