import { hasHole } from "../../model/holes.js";
import type { PillarRun } from "../../model/salt.js";
import { Unknown } from "../../model/value.js";
import { remember } from "../../support/collections.js";
import { ABSENT, type Node } from "../../yaml/node.js";
import { renderJinja } from "../jinja.js";
import { readYaml, YamlProblem } from "../yaml.js";
import { slsPaths } from "./config.js";
import { scheduledRuns } from "./runs.js";

interface Sls {
  readonly root: Node;
  readonly doubt?: string | undefined;
}

function readSls(file: string, source: string): Sls {
  const { text, templated } = renderJinja(source);
  const yaml = readYaml(text, { libyaml: true });
  if (yaml instanceof Unknown || yaml instanceof YamlProblem) return { root: ABSENT };
  return { root: yaml.root, doubt: templated || yaml.missing ? `a template decides what ${file} holds` : undefined };
}

class PillarTree {
  private readonly read = new Map<string, Sls>();

  constructor(
    private readonly files: ReadonlyMap<string, string>,
    private readonly roots: readonly string[],
  ) {}

  find(name: string): string | undefined {
    return this.roots.flatMap((root) => slsPaths(root, name)).find((file) => this.files.has(file));
  }

  sls(file: string): Sls {
    return remember(this.read, file, () => readSls(file, this.files.get(file) ?? ""));
  }

  /** The files of these names, with all that they include. */
  closure(names: readonly string[]): string[] {
    const found = new Set(names.flatMap((name) => this.find(name) ?? []));
    for (const file of found)
      for (const included of this.sls(file)
        .root.get("include")
        .texts.flatMap((name) => this.find(name) ?? []))
        found.add(included);
    return [...found];
  }

  runs(files: readonly string[], target: PillarRun["target"], doubt: string | undefined): PillarRun[] {
    return files.flatMap((file) => {
      const sls = this.sls(file);
      const runs = scheduledRuns(sls.root.get("schedule"), "minion", "pillar");
      return runs.map((run) => ({ target, run: { ...run, doubt: doubt ?? sls.doubt } }));
    });
  }
}

/** The runs that pillars schedule, each with the minions that the top file gives it to. */
export function pillarRuns(files: ReadonlyMap<string, string>, roots: readonly string[]): PillarRun[] {
  const tree = new PillarTree(files, roots);
  const topFile = tree.find("top");
  const top = topFile ? tree.sls(topFile) : undefined;
  if (!top?.root.isMap) {
    const all = [...files.keys()].filter((file) => roots.some((root) => file.startsWith(`${root}/`)));
    return tree.runs(all, new Unknown("the user data holds no readable pillar top file"), undefined);
  }
  return top.root.entries
    .flatMap(([, targets]) => targets.entries)
    .flatMap(([target, list]) => {
      const matcher = list.items.find((item) => item.isMap)?.get("match").text ?? "glob";
      const isGlob = /^(glob|compound)$/.test(matcher) && !/[@ []/.test(target) && !hasHole(target);
      const minions = isGlob
        ? target
        : new Unknown("the pillar top file does not pick its minions by a glob on their ids");
      return tree.runs(tree.closure(list.texts), minions, top.doubt);
    });
}
