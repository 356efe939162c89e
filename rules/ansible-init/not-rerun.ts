import {
  type Entry,
  fieldName,
  keyOf,
  LIST_NAMES,
  type Request,
  requestOf,
} from "../../src/guest/ansible-init/index.js";
import { holesIn } from "../../src/model/holes.js";
import { defineRule } from "../../src/model/rule.js";
import { Unknown } from "../../src/model/value.js";
import { unique } from "../../src/support/collections.js";
import { listOf } from "../../src/support/words.js";
import { siteOfKey, unknownList, unknownMetadata } from "./shared.js";

export default defineRule({
  id: "ansible-init/not-rerun",
  summary: "Collections or playbooks change in place on an instance that does not boot again",
  severity: "warning",
  aboutChange: true,
  *check(instance, { settings }) {
    const { metadata, change } = instance;
    if (change !== "update" || !metadata?.before) return;
    if (metadata.entries instanceof Unknown) return yield unknownMetadata(metadata.entries);

    const [before, after] = [requestOf(metadata.before, settings), requestOf(metadata.entries, settings)];
    const changes = changesBetween(before, after);
    const known = changes.filter(({ unknown }) => !unknown);
    const [first] = known;
    if (!first) {
      yield* LIST_NAMES.flatMap((list) => unknownList(after, list));
      for (const { name, unknown } of changes) yield { unchecked: `${name} may change: ${unknown?.reason}` };
      return;
    }
    yield {
      message: `The ansible-init entries change in place (${listOf(known.map(({ name }) => name))}), and ansible-init does not run again on a running instance.`,
      evidence: ["It runs until it first succeeds; /var/lib/ansible-init.done then stops it, even after a reboot."],
      fix: "Replace the instance (plan with -replace=ADDRESS) or rebuild it. Or, after the apply, run on it:\n  sudo rm /var/lib/ansible-init.done && sudo systemctl restart ansible-init",
      site: siteOfKey(instance, first.key),
    };
  },
});

interface Change {
  readonly name: string;
  /** Absent when the key is being removed. */
  readonly key?: string;
  readonly unknown?: Unknown;
}

function changesBetween(before: Request, after: Request): Change[] {
  if (before === after) return [];
  const lists = LIST_NAMES.filter((list) => !after.unknownLists[list]);
  const old = fieldsOf(lists.flatMap((list): readonly Entry[] => before[list]));
  const planned = fieldsOf(lists.flatMap((list): readonly Entry[] => after[list]));
  return unique([...planned.keys(), ...old.keys()]).flatMap((name) => {
    const [was, now] = [old.get(name), planned.get(name)];
    if (was?.value === now?.value) return [];
    return [{ name, key: now?.key, unknown: was && now && holesIn(now.value)[0] }];
  });
}

function fieldsOf(entries: readonly Entry[]): Map<string, { key: string; value: string }> {
  return new Map(
    entries.flatMap((entry) =>
      Object.entries(entry.fields).map(([field, value]) => [
        fieldName(entry, field),
        { key: keyOf(entry, field), value },
      ]),
    ),
  );
}
