import { slsPaths } from "../../src/guest/salt/config.js";
import { hasHole } from "../../src/model/holes.js";
import { defineRule, type Verdict } from "../../src/model/rule.js";
import type { SaltRun } from "../../src/model/salt.js";
import { Unknown } from "../../src/model/value.js";
import { listOf } from "../../src/support/words.js";
import { ifTargeted, masterOf, pillarRunsFor, type SaltMachine } from "./fleet.js";
import { directoriesFor, explainAbsence, rootHolding, type Search, TOP, unseenStates, writesStates } from "./search.js";

const describe = ({ by, function: name, sls }: SaltRun) => `${by} runs ${name}${sls ? ` ${sls}` : ""}`;

function undecided(run: SaltRun, reason: string): Verdict[] {
  return [{ unchecked: `${describe(run)}, and whether Salt finds the state is not known: ${reason}` }];
}

function absent(search: Search, sls: string): Verdict[] {
  const { run, side, roots } = search;
  const doubt = run.doubt ?? unseenStates(search);
  const explanation = doubt ? undefined : explainAbsence(search, sls);
  // With no top file, a highstate names no state that could be missing.
  if (!doubt && !explanation && sls === TOP && writesStates(search.host.salt, roots)) return [];
  if (!explanation) return undecided(run, doubt ?? "the user data does not write it, and the image may hold it");
  const listed = roots.length > 0 ? listOf(roots) : `none for the environment ${run.environment}`;
  const where = `the ${side}'s file_roots (${listed})`;
  const message = run.sls
    ? `Salt reports "No matching sls found": ${describe(run)}, which ${where} do not hold.`
    : `Salt applies no state: ${describe(run)}, and ${where} hold no top.sls.`;
  return [{ ...explanation, subject: `${run.by} ${sls}`, message }];
}

function writtenTooLate(search: Search, sls: string): Verdict[] {
  const { run } = search;
  const doubt = run.doubt ?? unseenStates(search);
  if (doubt) return undecided(run, doubt);
  return [
    {
      subject: `${run.by} ${sls}`,
      message: `${describe(run)} before the user data has put the state ${sls} in its file_roots.`,
      fix: "Write the state with write_files, which runs first.",
    },
  ];
}

function judge(run: SaltRun, machine: SaltMachine, master: SaltMachine | undefined): Verdict[] {
  const { sls = TOP, filesSoFar } = run;
  const asksMaster = run.reads === "file-client" && !machine.salt.minion.masterless;
  const side = asksMaster || run.reads === "master" ? "master" : "minion";
  const host = asksMaster ? master : machine;
  const configured = run.roots ?? host?.salt[side]?.roots;
  if (!host || !configured) return undecided(run, "the plan does not show the master's configuration");
  if (configured instanceof Unknown) return undecided(run, configured.reason);
  if (hasHole(sls + run.environment) || sls.includes("*"))
    return undecided(run, run.doubt ?? "its name is not known yet");

  const search: Search = { run, side, host, roots: directoriesFor(configured, run), master };
  const root = rootHolding(host.salt, search.roots, sls);
  if (root === undefined) return absent(search, sls);
  if (filesSoFar && host.instance === machine.instance && !slsPaths(root, sls).some((file) => filesSoFar.has(file)))
    return writtenTooLate(search, sls);
  if (run.sls) return [];
  return (host.salt.tops.get(`${root}/top.sls`) ?? []).flatMap(({ environment, target, names, doubt = run.doubt }) =>
    names
      .flatMap((name) =>
        ifTargeted({ ...run, sls: name, environment, doubt, by: `${run.by}, by its top file,` }, target, machine),
      )
      .flatMap((listed) => judge(listed, machine, master)),
  );
}

function aliasFault({ by, sls, doubt }: SaltRun): Verdict {
  const problem = `${by} calls state.orch on a minion, where that alias does not exist`;
  if (doubt) return { unchecked: `${problem}, but ${doubt}` };
  return {
    subject: `${by} ${sls}`,
    message: `The state ${sls} never runs: ${problem}.`,
    fix: "Run it on the master, or call state.orchestrate and give the minion file_roots that hold the state.",
  };
}

export default defineRule({
  id: "salt/missing-sls",
  summary: "Salt looks for a state in the wrong file_roots.",
  severity: "error",
  *check(instance, model) {
    const { salt } = instance.boot;
    if (!salt) return;
    const machine = { instance, salt };
    const master = masterOf(machine, model);
    for (const run of [...salt.runs, ...pillarRunsFor(machine, master, model)]) {
      const usesAlias = run.reads === "minion" && run.function === "state.orch";
      for (const verdict of usesAlias ? [aliasFault(run)] : judge(run, machine, master))
        yield { ...verdict, site: instance.userData.site };
    }
  },
});
