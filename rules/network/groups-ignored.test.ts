import { expect, test } from "vitest";
import { BASICS, CLOSED, DOWNLOAD, openstack, verdictOn } from "../../test/networks.js";

const OTHER = 'resource "os_secgroup" "other" { name = "other" }';
const listing = (names, parts) =>
  openstack({ boot: "", instance: `security_groups = ["${names}"]`, more: OTHER, ...parts });

test.each([
  ["the port lacks the group", "groups-ignored warning", listing("other")],
  ["the port has it", "clean", listing("main")],
  ["the port names none, and so has the default", "clean", listing("default", { port: "" })],
  ["a group from outside, on a port with only the plan's own", "groups-ignored warning", listing("ssh")],
  [
    "a name and an id from outside",
    "groups-ignored unchecked",
    listing("ssh", { port: 'security_group_ids = ["1234"]' }),
  ],
  ["no ready-made port", "clean", listing("other", { attach: "network { uuid = os_network.main.id }" })],
  [
    "the port's own groups decide a fetch",
    "egress-blocked error, groups-ignored warning",
    listing("other", { boot: DOWNLOAD, group: CLOSED, more: BASICS + OTHER }),
  ],
])("%s", async (_, expected, hcl, facts) => {
  expect(await verdictOn(hcl, facts)).toBe(expected);
});
