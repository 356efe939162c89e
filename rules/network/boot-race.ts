import { defineRule } from "../../src/model/rule.js";
import { raceVerdicts } from "../../src/network/races.js";

export default defineRule({
  id: "network/boot-race",
  summary: "The same apply creates part of the machine's network, and the machine does not wait for it.",
  severity: "warning",
  check: raceVerdicts,
});
