// Which hosts a VPC endpoint serves.
import type { Answer, NamedHost, Scope } from "../../../model/network.js";
import { knownText } from "../../../stack/read.js";
import type { Resource } from "../../../stack/stack.js";
import { UNKNOWN_SCOPE } from "../../network/parts.js";

const AMAZON_LINUX = /^(amzn|al20\d\d)|amazon.?linux/i;
const OTHER_DISTRIBUTION = /ubuntu|debian|rocky|alma|centos|rhel|fedora|suse|sles|alpine/i;
const REGION = /^[a-z]{2}(-[a-z]+){1,2}-\d$/;

export function servedBy(endpoint: Resource): Scope {
  // com.amazonaws.eu-west-2.s3
  const [, vendor, region, service] = (knownText(endpoint.get("service_name")) ?? "").split(".");
  if (vendor !== "amazonaws" || !region || !service)
    return { kind: "service", includes: (host) => (mayBeAws(host) ? "maybe" : "no") };
  if (service === "vpce" || region === "vpce") return UNKNOWN_SCOPE;
  return { kind: "service", includes: (host) => serves(service, region, host) };
}

/** A list of AWS's own addresses, of a service that the inputs do not name. */
function mayBeAws({ name, mirrors }: NamedHost): boolean {
  return mirrors ? !OTHER_DISTRIBUTION.test(mirrors.distribution ?? "") : !name || name.endsWith(".amazonaws.com");
}

function serves(service: string, region: string, { name, mirrors }: NamedHost): Answer {
  if (mirrors) {
    // Amazon Linux keeps its repositories in S3.
    const distribution = mirrors.distribution ?? "";
    if (service !== "s3" || OTHER_DISTRIBUTION.test(distribution)) return "no";
    return AMAZON_LINUX.test(distribution) ? "yes" : "maybe";
  }
  if (!name) return "maybe";
  if (!name.endsWith(".amazonaws.com")) return "no";
  const labels = name
    .split(".")
    .flatMap((label) => (label.startsWith(`${service}-`) ? [service, label.slice(service.length + 1)] : label));
  if (!labels.includes(service)) return "no";
  const named = labels.findLast((label) => REGION.test(label));
  if (named === undefined) return "maybe";
  return named === region ? "yes" : "no";
}
