import { defineRule } from "../../src/model/rule.js";
import { verdictsOn } from "../../src/network/verdicts.js";

export default defineRule({
  id: "network/configured-too-late",
  summary: "A fetch runs without the proxy, resolver or gateway that the boot configures.",
  severity: "error",
  check: (instance, model) => verdictsOn("configured-too-late", instance, model),
});
