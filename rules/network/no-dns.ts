import { defineRule } from "../../src/model/rule.js";
import { verdictsOn } from "../../src/network/verdicts.js";

export default defineRule({
  id: "network/no-dns",
  summary: "The boot fetches something by name, and there is no resolver.",
  severity: "error",
  check: (instance, model) => verdictsOn("no-dns", instance, model),
});
