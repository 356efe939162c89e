import { defineRule } from "../../src/model/rule.js";
import { verdictsOn } from "../../src/network/verdicts.js";

export default defineRule({
  id: "network/egress-blocked",
  summary: "Security groups or ACLs stop a download, or the name lookup before it.",
  severity: "error",
  check: (instance, model) => verdictsOn("egress-blocked", instance, model),
});
