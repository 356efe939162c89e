import { slsPaths } from "../../src/guest/salt/config.js";
import { hasHole } from "../../src/model/holes.js";
import { defineRule, type Fault, type Verdict } from "../../src/model/rule.js";
import type { Roots, SaltHost, SaltRun } from "../../src/model/salt.js";
import { Unknown } from "../../src/model/value.js";
import { listOf } from "../../src/support/words.js";
import { masterOf, pillarRunsFor, type SaltMachine } from "./fleet.js";

const within = (path: string, directory: string) =>
  `${path}/`.startsWith(directory.endsWith("/") ? directory : `${directory}/`);

function directoriesFor(roots: Roots | undefined, { environment }: SaltRun): readonly string[] {
  return !roots || roots instanceof Unknown ? [] : (roots.get(environment) ?? roots.get("__env__") ?? []);
}

function rootHolding({ stateFiles }: SaltHost, roots: readonly string[], sls: string): string | undefined {
  return roots.find((root) => slsPaths(root, sls).some((file) => stateFiles.has(file)));
}

/** The directory that would have to be a root for Salt to find the state where the user data writes it. */
function strayRoot({ stateFiles }: SaltHost, sls: string): string | undefined {
  for (const file of stateFiles) {
    const tail = slsPaths("", sls).find((candidate) => file.endsWith(candidate));
    if (tail) return file.slice(0, -tail.length);
  }
  return undefined;
}

interface Search {
  readonly run: SaltRun;
  readonly side: "master" | "minion";
  /** The machine whose disk is searched. */
  readonly host: SaltMachine;
  readonly roots: readonly string[];
  readonly master: SaltMachine | undefined;
}

/** Why the roots may hold more than the user data shows. */
function unseenStates({ host, roots }: Search): string | undefined {
  const filled = host.salt.filledDirectories.some(
    (directory) => hasHole(directory) || roots.some((root) => within(root, directory) || within(directory, root)),
  );
  if (filled) return "the boot clones, copies or mounts files there";
  return [...host.salt.stateFiles].some(hasHole)
    ? "a state's path is not known yet"
    : host.instance.boot.gaps[0]?.reason;
}

/** Undefined when nothing shows that the state is absent, as the image may hold it. */
function explain({ run, side, host, roots, master }: Search): Pick<Fault, "evidence" | "fix"> | undefined {
  const addRoot = (root: string) =>
    `add this to /etc/salt/${side}.d/roots.conf:\nfile_roots:\n  ${run.environment}:\n${[...roots, root].map((entry) => `    - ${entry}`).join("\n")}`;
  const served =
    side === "minion" && master && rootHolding(master.salt, directoriesFor(master.salt.master?.roots, run), run.sls);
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
  const stray = strayRoot(host.salt, run.sls);
  if (stray)
    return {
      evidence: [`The user data writes it under ${stray}.`],
      fix: `Write it under one of those roots, or ${addRoot(stray)}`,
    };
  const writesTree = [...host.salt.stateFiles].some(
    (file) => !file.endsWith("/top.sls") && roots.some((root) => within(file, root)),
  );
  if (!writesTree) return undefined;
  return {
    evidence: ["The user data writes other states there, but not this one."],
    fix: `Correct the name, or write ${listOf(slsPaths(roots[0] ?? "", run.sls), 2, "or")}.`,
  };
}

function judge(run: SaltRun, machine: SaltMachine, master: SaltMachine | undefined): Verdict | undefined {
  const action = `${run.by} runs ${run.function} ${run.sls}`;
  const undecided = (reason: string) => ({
    unchecked: `${action}, and whether Salt finds that state is not known: ${reason}`,
  });
  const asksMaster = run.reads === "file-client" && !machine.salt.minion.masterless;
  const side = asksMaster || run.reads === "master" ? "master" : "minion";
  const host = asksMaster ? master : machine;
  const configured = run.roots ?? host?.salt[side]?.roots;
  if (!host || !configured) return undecided("the plan does not show the master's configuration");
  if (configured instanceof Unknown) return undecided(configured.reason);
  if (hasHole(run.sls + run.environment) || run.sls.includes("*")) return undecided("its name is not known yet");

  const search: Search = { run, side, host, roots: directoriesFor(configured, run), master };
  if (rootHolding(host.salt, search.roots, run.sls)) return undefined;
  const doubt = run.doubt ?? unseenStates(search);
  const explanation = doubt ? undefined : explain(search);
  if (!explanation) return undecided(doubt ?? "the user data does not write it, and the image may hold it");
  const roots = search.roots.length > 0 ? listOf(search.roots) : `none for the environment ${run.environment}`;
  return {
    ...explanation,
    subject: `${run.by} ${run.sls}`,
    message: `Salt reports "No matching sls found": ${action}, which the ${side}'s file_roots (${roots}) do not hold.`,
    site: machine.instance.userData.site,
  };
}

function aliasFault({ by, sls, doubt }: SaltRun, { instance }: SaltMachine): Verdict {
  const problem = `${by} calls state.orch on a minion, where that alias does not exist`;
  if (doubt) return { unchecked: `${problem}, but ${doubt}` };
  return {
    subject: `${by} ${sls}`,
    message: `The state ${sls} never runs: ${problem}.`,
    fix: "Run it on the master, or call state.orchestrate and give the minion file_roots that hold the state.",
    site: instance.userData.site,
  };
}

export default defineRule({
  id: "salt/missing-sls",
  summary: "A Salt state is run from file_roots that do not hold it.",
  severity: "error",
  *check(instance, model) {
    const { salt } = instance.boot;
    if (!salt) return;
    const machine = { instance, salt };
    const master = masterOf(machine, model);
    for (const run of [...salt.runs, ...pillarRunsFor(machine, master)]) {
      const verdict =
        run.reads === "minion" && run.function === "state.orch"
          ? aliasFault(run, machine)
          : judge(run, machine, master);
      if (verdict) yield verdict;
    }
  },
});
