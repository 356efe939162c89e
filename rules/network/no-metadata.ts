import { defineRule } from "../../src/model/rule.js";
import { verdictsOn } from "../../src/network/verdicts.js";

export default defineRule({
  id: "network/no-metadata",
  summary: "The boot depends on the metadata service, and gets no answer from it.",
  severity: "error",
  check: (instance, model) => verdictsOn("no-metadata", instance, model),
});
