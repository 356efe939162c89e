import { defineRule } from "../../src/model/rule.js";
import { verdictsOn } from "../../src/network/verdicts.js";

export default defineRule({
  id: "network/egress-blocked",
  summary: "A security group or ACL drops a fetch or its DNS query.",
  severity: "error",
  check: (instance, model) => verdictsOn("egress-blocked", instance, model),
});
