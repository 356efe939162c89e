import { Unknown } from "../../../model/value.js";
import { stateRuns } from "../../salt/runs.js";
import { type Call, Options, programs } from "../call.js";

const VALUED =
  "-c -l -t --config-dir --log-level --file-root --pillar-root --out --output --id --master --timeout -b --batch";

function salt({ timeline, context, program, args }: Call): void {
  const options = new Options(args, VALUED);
  const [name = "", ...rest] = options.operands.slice(program === "salt" ? 1 : 0);
  const pairs = rest.map((word) => /^(\w+)=(.*)$/s.exec(word));
  const call = {
    function: name,
    args: rest.filter((_, at) => !pairs[at]),
    kwargs: new Map(pairs.flatMap((pair) => (pair ? [[pair[1] ?? "", pair[2] ?? ""] as const] : []))),
  };
  const fileRoot = options.value("--file-root");
  const configured = options.has("-c", "--config-dir")
    ? new Unknown(`${program} is given another configuration directory`)
    : undefined;
  const roots = fileRoot ? new Map([["base", [fileRoot]]]) : configured;
  const doubt =
    (context.certainty ?? "certain") === "certain" ? undefined : "the script may skip it, or carry on without it";
  const filesSoFar = new Set(timeline.system.files.keys());
  for (const named of stateRuns(call, program === "salt-run" ? "runner" : "minion", `${program} in ${context.stage}`)) {
    const run = { ...named, roots, doubt, filesSoFar };
    const local = options.has("--local") && run.reads === "file-client";
    if (program !== "salt") timeline.system.saltRuns.push({ ...run, reads: local ? "minion" : run.reads });
    // `salt` asks minions, which may be anywhere, and they ask this master.
    else if (run.reads === "file-client" && run.sls) timeline.system.saltRuns.push({ ...run, reads: "master" });
  }
  if (name.startsWith("state.")) timeline.add(context, { kind: "run", what: `Salt's ${name}` });
}

export const SALT_PROGRAMS = programs({ "salt salt-call salt-run": salt });
