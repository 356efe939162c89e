import type { Path } from "../../../model/value.js";
import type { Link, Resource } from "../../../stack/stack.js";
import { isResolved } from "../../network/links.js";

const withData = (type: string) => [type, `data.${type}`];

export const INSTANCE = "aws_instance";
export const VPCS = [...withData("aws_vpc"), "aws_default_vpc"];
export const SUBNETS = [...withData("aws_subnet"), "aws_default_subnet"];
export const TABLES = [...withData("aws_route_table"), "aws_default_route_table"];
export const GROUPS = [...withData("aws_security_group"), "aws_default_security_group"];
export const ACLS = ["aws_network_acl", "aws_default_network_acl"];
export const INTERFACES = withData("aws_network_interface");
export const ENDPOINTS = withData("aws_vpc_endpoint");

export const vpcOf = (resource: Resource) => resource.link(["vpc_id"], VPCS);

/** A VPC's own table, group and ACL have no resource until one adopts them: a link to one of them leads to the VPC. */
export function linkOrVpc(resource: Resource, path: Path, types: readonly string[], ...attributes: string[]): Link {
  const direct = resource.link(path, types);
  if (direct.kind === "unset" || isResolved(direct)) return direct;
  return attributes.map((attribute) => resource.link(path, VPCS, attribute)).find(isResolved) ?? direct;
}
