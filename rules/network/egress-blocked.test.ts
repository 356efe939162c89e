import { describe, expect, test } from "vitest";
import { checkCase } from "../../test/harness.js";
import {
  allow,
  aws,
  BASICS,
  CLOSED,
  checkNetwork,
  cloudConfig,
  curl,
  egressRule,
  openstack,
  PACKAGES,
  summaryOf,
  verdictOn,
} from "../../test/networks.js";

const pasted = (fix) => fix.slice(fix.indexOf("\n"));
const closed = (more, rest) => openstack({ group: CLOSED, more: `${BASICS}\n${more}`, ...rest });

describe("OpenStack", () => {
  test.each([
    ["the port is open", "clean", closed(allow("tcp", 443))],
    ["the port is closed", "egress-blocked error", closed("")],
    ["a protocol by number", "clean", closed(egressRule("n", 'protocol = "6"'))],
    ["ports 0 to 0 mean all", "clean", closed(allow("tcp", 0))],
    ["protocol 0", "egress-blocked warning", closed(egressRule("n", 'protocol = "0"'))],
    ["another protocol", "egress-blocked error", closed(allow("udp", 443))],
    ["the other family", "egress-blocked error", closed(egressRule("n", 'ethertype = "IPv6"'))],
    ["only private addresses", "egress-blocked error", closed(allow("tcp", 443, "10.0.0.0/8"))],
    [
      "public addresses that may hold the host",
      "egress-blocked unchecked",
      closed(allow("tcp", 443, "198.51.100.0/24")),
    ],
    [
      "only a group's members",
      "egress-blocked error",
      closed(egressRule("n", "remote_group_id = os_secgroup.main.id")),
    ],
    [
      "an address group",
      "clean",
      closed(
        `resource "os_address_group" "all" { addresses = ["0.0.0.0/0"] } ${egressRule("n", "remote_address_group_id = os_address_group.all.id")}`,
      ),
    ],
    [
      "an unknown range",
      "egress-blocked unchecked",
      closed(`variable "to" {} ${egressRule("n", "remote_ip_prefix = var.to")}`),
    ],
    ["one of the mirrors' two ports", "egress-blocked unchecked", closed(allow("tcp", 443), { boot: PACKAGES })],
    ["the default group", "egress-blocked unchecked", openstack({ port: "" })],
    [
      "a group from outside beside a closed one",
      "egress-blocked unchecked",
      closed("", { port: 'security_group_ids = [os_secgroup.main.id, "other"]' }),
    ],
    ["no groups", "egress-blocked error, no-address warning", openstack({ port: "no_security_groups = true" })],
    [
      "port security off on the network",
      "clean",
      openstack({ port: "no_security_groups = true", network: "port_security_enabled = false" }),
    ],
    [
      "a group that an association adds",
      "clean",
      closed(
        'resource "os_secgroup" "open" {} resource "os_port_secgroup_associate" "main" { port_id = os_port.main.id; security_group_ids = [os_secgroup.open.id] }',
      ),
    ],
    [
      "an association that replaces the groups",
      "egress-blocked error",
      closed(
        'resource "os_secgroup" "open" {} resource "os_port_secgroup_associate" "main" { port_id = os_port.main.id; security_group_ids = [os_secgroup.main.id]; enforce = true }',
        { port: "security_group_ids = [os_secgroup.open.id]" },
      ),
    ],
    ["a stateless group", "egress-blocked error", openstack({ group: "stateful = false" })],
    [
      "a stateless group that lets replies in",
      "clean",
      openstack({ group: "stateful = false", more: egressRule("in", "").replace("egress", "ingress") }),
    ],
    [
      "user data that cannot be read, and an open path",
      "clean",
      openstack({ boot: "user_data = var.text", more: 'variable "text" {}' }),
    ],
    [
      "user data that cannot be read, and a closed path",
      "egress-blocked unchecked",
      closed('variable "text" {}', { boot: "user_data = var.text" }),
    ],
  ])("%s", async (_, expected, hcl, facts) => {
    expect(await verdictOn(hcl, facts)).toBe(expected);
  });

  test("proposes the narrowest rule, and that rule works", async () => {
    const boot = curl("https://198.51.100.7:8443/x");
    const [{ fix }] = (await checkNetwork(closed("", { boot }))).findings;
    expect(fix).toContain('remote_ip_prefix  = "198.51.100.7/32"');
    expect(await verdictOn(closed(pasted(fix), { boot }))).toBe("clean");
  });

  test("a rule that the plan deletes is gone", async () => {
    expect(summaryOf(await checkCase("net-update-adds-node"))).toBe("egress-blocked error, egress-blocked note");
  });
});

describe("peers", () => {
  const cluster = (rule) =>
    openstack({
      boot: cloudConfig("salt_minion: { conf: { master: ADDRESS } }").replace(
        "ADDRESS",
        "${os_port.master.all_fixed_ips[0]}",
      ),
      more: `resource "os_secgroup" "master" {}
      resource "os_port" "master" { network_id = os_network.main.id; security_group_ids = [os_secgroup.master.id] }
      resource "openstack_compute_instance_v2" "master" { network { port = os_port.master.id } depends_on = [os_subnet.main] }
      ${rule ? egressRule("in", rule, "master").replace("egress", "ingress") : ""}`,
    });
  test.each([
    ["nothing lets the minion in", "egress-blocked error", cluster()],
    ["its group is let in", "clean", cluster("remote_group_id = os_secgroup.main.id")],
    ["another group is let in", "egress-blocked error", cluster("remote_group_id = os_secgroup.master.id")],
    ["its subnet is let in", "clean", cluster('remote_ip_prefix = "10.0.0.0/24"')],
    ["part of its subnet is let in", "egress-blocked unchecked", cluster('remote_ip_prefix = "10.0.0.0/25"')],
  ])("%s", async (_, expected, hcl, facts) => {
    expect(await verdictOn(hcl, facts)).toBe(expected);
  });
});

const entry = (way, number, action, from, to) =>
  `${way} { rule_no = ${number}; action = "${action}"; protocol = "tcp"; from_port = ${from}; to_port = ${to}; cidr_block = "0.0.0.0/0" }`;
const acl = (entries, subnet = "main") =>
  `resource "aws_network_acl" "main" { vpc_id = aws_vpc.main.id; subnet_ids = [aws_subnet.${subnet}.id]; ${entries} }`;
const OUT = entry("egress", 100, "allow", 0, 65535);
const IN = entry("ingress", 100, "allow", 1024, 65535);
const ONLY_SSH = 'egress { protocol = "tcp"; from_port = 22; to_port = 22; cidr_blocks = ["0.0.0.0/0"] }';
const SEPARATE =
  'resource "aws_vpc_security_group_egress_rule" "all" { security_group_id = aws_security_group.main.id; ip_protocol = "-1"; cidr_ipv4 = "0.0.0.0/0" }';
const BARE = "subnet_id = aws_subnet.main.id";

describe("AWS", () => {
  test.each([
    ["a new group has no egress", "egress-blocked error", aws({ group: "" })],
    ["a separate rule", "clean", aws({ group: "", more: SEPARATE })],
    ["a separate rule beside inline ones", "egress-blocked warning", aws({ group: ONLY_SSH, more: SEPARATE })],
    [
      "a prefix list from outside",
      "egress-blocked unchecked",
      aws({ group: 'egress { protocol = "-1"; from_port = 0; to_port = 0; prefix_list_ids = ["pl-1"] }' }),
    ],
    ["the VPC's default group", "clean", aws({ attach: BARE })],
    [
      "the VPC's default group by reference",
      "clean",
      aws({
        attach: `${BARE}; vpc_security_group_ids = [aws_security_group.main.id, aws_vpc.main.default_security_group_id]`,
        group: "",
      }),
    ],
    [
      "the default group once adopted",
      "egress-blocked error",
      aws({ attach: BARE, more: 'resource "aws_default_security_group" "main" { vpc_id = aws_vpc.main.id }' }),
    ],
    ["an ACL open both ways", "clean", aws({ more: acl(OUT + IN) })],
    ["an empty ACL", "egress-blocked error", aws({ more: acl("") })],
    [
      "a denial with a lower number",
      "egress-blocked error",
      aws({ more: acl(OUT + IN + entry("egress", 50, "deny", 443, 443)) }),
    ],
    ["a denial with a higher number", "clean", aws({ more: acl(entry("egress", 200, "deny", 443, 443) + OUT + IN) })],
    [
      "some of the reply ports",
      "egress-blocked warning",
      aws({ more: acl(OUT + entry("ingress", 100, "allow", 49152, 65535)) }),
    ],
    ["the NAT subnet's ACL keeps the request out", "egress-blocked error", aws({ more: acl(OUT + IN, "public") })],
    [
      "the NAT gateway uses lower ports",
      "egress-blocked warning",
      aws({
        more: acl(
          OUT + entry("ingress", 90, "allow", 443, 443) + entry("ingress", 100, "allow", 32768, 65535),
          "public",
        ),
      }),
    ],
    [
      "an ACL by association",
      "egress-blocked error",
      aws({
        more: 'resource "aws_network_acl" "main" { vpc_id = aws_vpc.main.id } resource "aws_network_acl_association" "main" { subnet_id = aws_subnet.main.id; network_acl_id = aws_network_acl.main.id }',
      }),
    ],
    [
      "the default ACL once adopted",
      "egress-blocked error",
      aws({
        more: 'resource "aws_default_network_acl" "main" { default_network_acl_id = aws_vpc.main.default_network_acl_id }',
      }),
    ],
    ["an ACL does not filter within its subnet", "clean", aws({ more: acl(""), boot: curl("http://10.0.1.9/x") })],
  ])("%s", async (_, expected, hcl, facts) => {
    expect(await verdictOn(hcl, facts)).toBe(expected);
  });

  test("proposes ACL rules that work", async () => {
    const [{ fix }] = (await checkNetwork(aws({ more: acl(OUT) }))).findings;
    expect(await verdictOn(aws({ more: acl(`${OUT}\n${pasted(fix)}`) }))).toBe("clean");
  });
});
