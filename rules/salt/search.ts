// Looking for a state among the files that user data writes.
import { slsPaths } from "../../src/guest/salt/config.js";
import { hasHole } from "../../src/model/holes.js";
import type { Fault } from "../../src/model/rule.js";
import type { Roots, SaltHost, SaltRun } from "../../src/model/salt.js";
import { Unknown } from "../../src/model/value.js";
import { listOf } from "../../src/support/words.js";
import type { SaltMachine } from "./fleet.js";

/** A highstate looks for the top file as for any state. */
export const TOP = "top";

const within = (path: string, directory: string) =>
  `${path}/`.startsWith(directory.endsWith("/") ? directory : `${directory}/`);

export function directoriesFor(roots: Roots | undefined, { environment }: SaltRun): readonly string[] {
  return !roots || roots instanceof Unknown ? [] : (roots.get(environment) ?? roots.get("__env__") ?? []);
}

export function rootHolding({ stateFiles }: SaltHost, roots: readonly string[], sls: string): string | undefined {
  return roots.find((root) => slsPaths(root, sls).some((file) => stateFiles.has(file)));
}

export function writesStates({ stateFiles, tops }: SaltHost, roots: readonly string[]): boolean {
  return [...stateFiles].some((file) => !tops.has(file) && roots.some((root) => within(file, root)));
}

/** The directory that would have to be a root for Salt to find the state where the user data writes it. */
function strayRoot({ stateFiles }: SaltHost, sls: string): string | undefined {
  for (const file of stateFiles) {
    const tail = slsPaths("", sls).find((candidate) => file.endsWith(candidate));
    // A top file may be that of a pillar tree that the image configures.
    if (tail && !/pillar.*\/top\.sls$/.test(file)) return file.slice(0, -tail.length);
  }
  return undefined;
}

export interface Search {
  readonly run: SaltRun;
  readonly side: "master" | "minion";
  /** The machine whose disk is searched. */
  readonly host: SaltMachine;
  readonly roots: readonly string[];
  readonly master: SaltMachine | undefined;
}

/** Why the roots may hold more than the user data shows. */
export function unseenStates({ host, roots }: Search): string | undefined {
  const filled = host.salt.filledDirectories.some(
    (directory) => hasHole(directory) || roots.some((root) => within(root, directory) || within(directory, root)),
  );
  if (filled) return "the boot clones, copies or mounts files there";
  return [...host.salt.stateFiles].some(hasHole)
    ? "a state's path is not known yet"
    : host.instance.boot.gaps[0]?.reason;
}

/** Undefined when nothing shows that the state is absent, as the image may hold it. */
export function explainAbsence(
  { run, side, host, roots, master }: Search,
  sls: string,
): Pick<Fault, "evidence" | "fix"> | undefined {
  const addRoot = (root: string) =>
    `add this to /etc/salt/${side}.d/roots.conf:\nfile_roots:\n  ${run.environment}:\n${[...roots, root].map((entry) => `    - ${entry}`).join("\n")}`;
  const served =
    side === "minion" && master && rootHolding(master.salt, directoriesFor(master.salt.master?.roots, run), sls);
  if (served) {
    const move =
      run.function === "state.orchestrate"
        ? "Run it on the master, with salt-run or a schedule in the master's configuration"
        : "Let the minion ask its master (no --local or file_client: local)";
    return {
      evidence: [
        `Only the master's file_roots hold it, under ${served}.`,
        `Here ${run.function} reads the minion's own configuration and disk, and never asks the master.`,
      ],
      fix:
        master.instance === host.instance
          ? `${move}, or ${addRoot(served)}`
          : `${move}, or write the state on this machine too.`,
    };
  }
  const stray = strayRoot(host.salt, sls);
  if (stray)
    return {
      evidence: [`The user data writes it under ${stray}.`],
      fix: `Write it under one of those roots, or ${addRoot(stray)}`,
    };
  if (sls === TOP || !writesStates(host.salt, roots)) return undefined;
  return {
    evidence: ["The user data writes other states there, but not this one."],
    fix: `Correct the name, or write ${listOf(slsPaths(roots[0] ?? "", sls), 2, "or")}.`,
  };
}
