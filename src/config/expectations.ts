import type { Expectations, InstanceEntry, Settings } from "../model/settings.js";
import { memoize, remember, unique } from "../support/collections.js";
import { matchesResource } from "../support/glob.js";

const mergedFor = memoize((_: Settings) => new Map<string, Expectations>());

/** Machines that match the same entries share one object, so that later layers can memoize on it. */
export function expectationsFor(settings: Settings, machine: { address: string; name?: string }): Expectations {
  const matches = settings.instances.map(({ match }) => Number(matchesResource(match, machine)));
  return remember(mergedFor(settings), matches.join(""), () =>
    merge(settings.instances.filter((_, index) => matches[index])),
  );
}

function merge(entries: readonly InstanceEntry[]): Expectations {
  const all = (listOf: (entry: InstanceEntry) => readonly string[] | undefined) =>
    unique(entries.flatMap((entry) => listOf(entry) ?? []));
  return {
    ansibleInit: entries.findLast((entry) => entry.ansibleInit)?.ansibleInit,
    collections: all((entry) => entry.collections),
    playbooks: all((entry) => entry.playbooks),
    fetches: all((entry) => entry.fetches),
    needs: { users: all((entry) => entry.needs?.users), groups: all((entry) => entry.needs?.groups) },
  };
}
