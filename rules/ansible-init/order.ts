import { keyOf, LISTS, type Playbook, type Request } from "../../src/guest/ansible-init/index.js";
import { hasHole } from "../../src/model/holes.js";
import { defineRule } from "../../src/model/rule.js";
import { memoize } from "../../src/support/collections.js";
import { listOf } from "../../src/support/words.js";
import { about, onRunningAgent } from "./shared.js";

export default defineRule({
  id: "ansible-init/order",
  summary: "Indices sort as strings, so playbooks of one stage run out of numeric order.",
  severity: "warning",
  check: onRunningAgent(function* (request, instance) {
    for (const { stage, playbooks, inversion, possible } of stagesOf(request)) {
      if (!inversion) {
        if (possible) yield { unchecked: `the order depends on ${keyOf(possible, "stage")}, which is not known` };
        continue;
      }
      const [early, late] = inversion;
      const { stem, digits } = splitIndex(late.index);
      const padded = stem + digits.padStart(splitIndex(early.index).digits.length, "0");
      const indices = playbooks.map(({ index }) => index);
      yield {
        ...about(instance, early),
        subject: stage,
        message: `Playbook ${early.index} (${early.label}) runs before playbook ${late.index} (${late.label}), because ansible-init sorts indices as strings.`,
        evidence: [`The ${stage} stage runs in the order ${listOf(indices, 24)}.`],
        fix: `Pad the indices to one width, as in ${LISTS.playbooks.prefix}${padded}_name; format("%02d", i) does that.`,
      };
    }
  }),
});

const stagesOf = memoize((request: Request) => {
  const indexed = request.playbooks.filter(({ encoding }) => encoding === "indexed");
  const hasUnknownStage = ({ fields }: Playbook) => hasHole(fields.stage ?? "");
  return (["pre", "post"] as const).map((stage) => {
    const playbooks = indexed.filter((playbook) => playbook.stage === stage);
    const candidates = indexed.filter((playbook) => playbook.stage === stage || hasUnknownStage(playbook));
    const possible = firstInversion(candidates)?.find(hasUnknownStage);
    return { stage, playbooks, inversion: firstInversion(playbooks), possible };
  });
});

/** Indices compare when they differ only in a number at the end: `2` and `10`, or `step2` and `step10`. */
function firstInversion(playbooks: readonly Playbook[]): [Playbook, Playbook] | undefined {
  const latest = new Map<string, { playbook: Playbook; number: number }>();
  for (const playbook of playbooks) {
    const { stem, digits } = splitIndex(playbook.index);
    if (digits === "") continue;
    const earlier = latest.get(stem);
    if (earlier && earlier.number > Number(digits)) return [earlier.playbook, playbook];
    latest.set(stem, { playbook, number: Number(digits) });
  }
  return undefined;
}

function splitIndex(index: string): { stem: string; digits: string } {
  const end = index.split("").findLastIndex((character) => !/\d/.test(character)) + 1;
  return { stem: index.slice(0, end), digits: index.slice(end) };
}
