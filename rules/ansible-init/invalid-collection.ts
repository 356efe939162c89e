import { defineRule } from "../../src/model/rule.js";
import { about, isNamelessByMisspelling, onRunningAgent, RETRIES_FOREVER, unknownList } from "./shared.js";

export default defineRule({
  id: "ansible-init/invalid-collection",
  summary: "A collection entry that ansible-galaxy rejects.",
  severity: "error",
  check: onRunningAgent(function* (request, instance) {
    yield* unknownList(request, "collections");
    for (const collection of request.collections) {
      const { objection, label, step } = collection;
      if (!objection || isNamelessByMisspelling(collection)) continue;
      if ("undecided" in objection) yield { unchecked: objection.undecided, step };
      else
        yield {
          message: `ansible-galaxy cannot install collection ${label}: ${objection.problem}.`,
          evidence: [`No playbook runs: ${RETRIES_FOREVER}`],
          fix: objection.fix,
          ...about(instance, collection, objection.field),
        };
    }
  }),
});
