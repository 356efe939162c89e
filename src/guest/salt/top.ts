// Reading .sls files, and the top files that give them to minions.
import { hasHole } from "../../model/holes.js";
import type { TopEntry } from "../../model/salt.js";
import { Unknown } from "../../model/value.js";
import { ABSENT, type Node } from "../../yaml/node.js";
import { unknownText } from "../encodings.js";
import { renderJinja } from "../jinja.js";
import { readYaml, YamlProblem } from "../yaml.js";

export interface Sls {
  readonly root: Node;
  /** Why the file may hold more, or less, than `root`. */
  readonly doubt?: string | undefined;
}

export function readSls(file: string, source: string): Sls {
  const { text, templated } = renderJinja(source);
  const yaml = readYaml(text, { libyaml: true });
  if (yaml instanceof Unknown || yaml instanceof YamlProblem || yaml.root.unknown)
    return { root: ABSENT, doubt: `${file} cannot be read before Salt renders it` };
  return { root: yaml.root, doubt: templated || yaml.missing ? `a template decides what ${file} holds` : undefined };
}

/** Stands for whatever a part of a top file that cannot be read gives to any minion. */
function unreadEntry(environment: string, reason: string): TopEntry {
  return { environment, target: new Unknown(reason), names: [unknownText(reason)] };
}

export function topEntries({ root, doubt }: Sls): TopEntry[] {
  if (doubt && !root.isMap) return [unreadEntry("base", doubt)];
  return root.entries.flatMap(([environment, targets]) =>
    targets.unknown
      ? [unreadEntry(environment, "part of the top file is not known yet")]
      : targets.entries.map(([target, list]) => {
          const matcher = list.items.find((item) => item.isMap)?.get("match").text ?? "glob";
          const isGlob = /^(glob|compound)$/.test(matcher) && !/[@ []/.test(target) && !hasHole(target);
          const minions = isGlob
            ? target
            : new Unknown("the top file does not pick its minions by a glob on their ids");
          return { environment, target: minions, names: list.texts.filter(Boolean), doubt };
        }),
  );
}
