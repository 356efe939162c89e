// The state of a group, table or ACL lists the rules and routes that separate resources manage.
import { expect, test } from "vitest";
import { summaryOf } from "../../../../test/networks.js";
import { checkPlan, create, destroy, keep, planOf } from "../../../../test/plans.js";

const ALL = { protocol: "-1", from_port: 0, to_port: 0 };
const ANYWHERE = "0.0.0.0/0";
const ACL_ENTRY = { ...ALL, rule_no: 100, action: "allow", cidr_block: ANYWHERE };

const EXISTING = [
  keep("aws_vpc.main", { id: "vpc-1", cidr_block: "10.0.0.0/16" }),
  keep("aws_subnet.main", {
    id: "subnet-1",
    vpc_id: "vpc-1",
    cidr_block: "10.0.0.0/24",
    map_public_ip_on_launch: true,
  }),
  keep("aws_route_table.main", {
    id: "rtb-1",
    vpc_id: "vpc-1",
    route: [{ cidr_block: ANYWHERE, gateway_id: "igw-1" }],
  }),
  keep("aws_route_table_association.main", { id: "a", subnet_id: "subnet-1", route_table_id: "rtb-1" }),
  keep("aws_security_group.main", { id: "sg-1", egress: [{ ...ALL, cidr_blocks: [ANYWHERE] }] }),
  keep("aws_network_acl.main", { id: "acl-1", subnet_ids: ["subnet-1"], egress: [ACL_ENTRY], ingress: [ACL_ENTRY] }),
  create("aws_instance.main", {
    subnet_id: "subnet-1",
    vpc_security_group_ids: ["sg-1"],
    user_data: "#cloud-config\npackages: [nginx]\n",
  }),
];

const rule = (cidr_ipv4) => ({ security_group_id: "sg-1", ip_protocol: "-1", cidr_ipv4 });

test.each([
  ["nothing", "clean", []],
  [
    "the route",
    "no-route error",
    [destroy("aws_route.out", { route_table_id: "rtb-1", destination_cidr_block: ANYWHERE })],
  ],
  ["the group's rule", "egress-blocked error", [destroy("aws_vpc_security_group_egress_rule.out", rule(ANYWHERE))]],
  ["another of the group's rules", "clean", [destroy("aws_vpc_security_group_egress_rule.out", rule("10.0.0.0/8"))]],
  [
    "the ACL's rule",
    "egress-blocked error",
    [destroy("aws_network_acl_rule.in", { network_acl_id: "acl-1", rule_number: 100, egress: false })],
  ],
])("a plan that deletes %s", async (_, expected, changes) => {
  expect(summaryOf(await checkPlan(planOf([...EXISTING, ...changes])))).toBe(expected);
});
