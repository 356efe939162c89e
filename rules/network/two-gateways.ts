import { defineRule } from "../../src/model/rule.js";
import { verdictsOn } from "../../src/network/verdicts.js";

export default defineRule({
  id: "network/two-gateways",
  summary: "Several interfaces offer a default route, and not all of them serve a fetch.",
  severity: "warning",
  check: (instance, model) => verdictsOn("two-gateways", instance, model),
});
