import { defineRule } from "../../src/model/rule.js";
import { verdictsOn } from "../../src/network/verdicts.js";

export default defineRule({
  id: "network/configured-too-late",
  summary: "The proxy, resolver or gateway that a fetch needs is set up after it, or not for its program.",
  severity: "error",
  check: (instance, model) => verdictsOn("configured-too-late", instance, model),
});
