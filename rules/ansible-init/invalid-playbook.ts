import { defineRule } from "../../src/model/rule.js";
import { about, isNamelessByMisspelling, onRunningAgent, RETRIES_FOREVER, unknownList } from "./shared.js";

export default defineRule({
  id: "ansible-init/invalid-playbook",
  summary: "A playbook with no name, a name that cannot resolve, or a stage that never runs.",
  severity: "error",
  check: onRunningAgent(function* (request, instance) {
    yield* unknownList(request, "playbooks");
    for (const playbook of request.playbooks) {
      const { objection, label, step } = playbook;
      if (!objection || isNamelessByMisspelling(playbook)) continue;
      if ("undecided" in objection) yield { unchecked: objection.undecided, step };
      else
        yield {
          message: `Playbook ${label} ${objection.problem}.`,
          evidence: objection.field === "name" ? [RETRIES_FOREVER] : [],
          fix: objection.fix,
          ...about(instance, playbook, objection.field),
        };
    }
  }),
});
