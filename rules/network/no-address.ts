import { defineRule } from "../../src/model/rule.js";
import { verdictsOn } from "../../src/network/verdicts.js";

export default defineRule({
  id: "network/no-address",
  summary: "The machine has no usable interface or address at boot.",
  severity: "error",
  check: (instance, model) => verdictsOn("no-address", instance, model),
});
