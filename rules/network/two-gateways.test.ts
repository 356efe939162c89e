import { expect, test } from "vitest";
import { ansibleInit, checkNetwork, curl, openstack, verdictOn } from "../../test/networks.js";

const withSecond = (subnet, { more = "", ...parts } = {}) =>
  openstack({
    attach: "network { port = os_port.main.id } network { port = os_port.second.id }",
    more: `resource "os_network" "second" {}
      resource "os_subnet" "second" { network_id = os_network.second.id; cidr = "10.0.1.0/24"; ${subnet} }
      resource "os_port" "second" { network_id = os_network.second.id; security_group_ids = [os_secgroup.main.id] } ${more}`,
    ...parts,
  });
const JOINED =
  'resource "os_router_interface" "second" { router_id = os_router.main.id; subnet_id = os_subnet.second.id }';

test.each([
  ["one gateway leads nowhere", "two-gateways warning", withSecond("")],
  ["the same for metadata", "two-gateways warning", withSecond("", { boot: "", instance: 'key_pair = "k"' })],
  ["both are routed", "clean", withSecond("", { more: JOINED })],
  ["only one offers a gateway", "clean", withSecond("no_gateway = true")],
  ["the second has no DHCP to offer one by", "clean", withSecond("enable_dhcp = false", { instance: "" })],
  ["neither is routed", "no-route error", withSecond("", { joined: false })],
  ["the host is on one of the subnets", "clean", withSecond("", { boot: curl("http://10.0.1.5/x") })],
  [
    "the second is outside the plan",
    "two-gateways unchecked",
    openstack({ attach: 'network { port = os_port.main.id } network { name = "elsewhere" }' }),
  ],
])("%s", async (_, expected, hcl, facts) => {
  expect(await verdictOn(hcl, facts)).toBe(expected);
});

test("reports the rivalry once", async () => {
  const { findings } = await checkNetwork(withSecond("", { boot: ansibleInit() }));
  expect(findings).toHaveLength(1);
});
