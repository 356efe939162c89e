import { defineRule } from "../../src/model/rule.js";
import { verdictsOn } from "../../src/network/verdicts.js";

export default defineRule({
  id: "network/two-gateways",
  summary: "Whether a fetch works depends on which interface wins the default route.",
  severity: "warning",
  check: (instance, model) => verdictsOn("two-gateways", instance, model),
});
