import { defineRule } from "../../src/model/rule.js";
import { defectsOf, machineConfigDefects } from "./defects.js";

export default defineRule({
  id: "user-data/dropped",
  summary: "A duplicate key or a later part silently discards settings.",
  severity: "warning",
  check: ({ boot, userData }) => defectsOf(boot, "dropped", userData.site),
  checkResources: (model) => machineConfigDefects(model, "dropped"),
});
