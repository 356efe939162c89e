import { defineRule } from "../../src/model/rule.js";
import { verdictsOn } from "../../src/network/verdicts.js";

export default defineRule({
  id: "network/no-metadata",
  summary: "The metadata service is needed, and is filtered, off, out of reach or wants a token.",
  severity: "error",
  check: (instance, model) => verdictsOn("no-metadata", instance, model),
});
