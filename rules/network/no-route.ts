import { defineRule } from "../../src/model/rule.js";
import { verdictsOn } from "../../src/network/verdicts.js";

export default defineRule({
  id: "network/no-route",
  summary: "There is no path from the machine to what it fetches at boot.",
  severity: "error",
  check: (instance, model) => verdictsOn("no-route", instance, model),
});
