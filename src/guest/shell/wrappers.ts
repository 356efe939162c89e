import type { Environment } from "../proxy.js";
import { LOGIN, type System } from "../system.js";
import { Options } from "./call.js";
import { RUNTIME } from "./scope.js";

export const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;

/** For each program that runs another: its options with values, and how many operands precede the command. */
const WRAPPERS = new Map<string, [valued: string, skipped: number]>([
  ["sudo", ["-u -g -h -p -C -D -R -T -U --user --group", 0]],
  ["env", ["-u -C --unset --chdir", 0]],
  ["timeout", ["-s -k --signal --kill-after", 1]],
  ["flock", ["-w -E --timeout --wait", 1]],
  ["nice", ["-n", 0]],
  ["ionice", ["-c -n", 0]],
  ["stdbuf", ["-i -o -e", 0]],
  ["cloud-init-per", ["", 2]],
  ...["nohup", "exec", "time", "setsid", "command"].map((name): [string, [string, number]] => [name, ["", 0]]),
]);

export interface Launch {
  readonly argv: readonly string[];
  readonly environment: Environment;
}

export function baseName(command: string): string {
  return command.slice(command.lastIndexOf("/") + 1);
}

function switchUser({ argv, environment }: Launch, system: System): Launch {
  const options = new Options(argv.slice(1), "-c -s -u -g --command --shell --user");
  const script = options.value("-c", "--command");
  const resets = options.has("-l", "--login") || options.operands.includes("-");
  const command = script === undefined ? (options.has("-u") ? options.operands : ["sh"]) : ["sh", "-c", script];
  return { argv: command, environment: new Map([...(resets ? [] : environment), ...system.environmentOf(LOGIN)]) };
}

/** What xargs reads becomes the last argument, or stands in for the marker that `-I` names. */
function withInput({ argv, environment }: Launch): Launch | undefined {
  const options = new Options(
    argv.slice(1),
    "-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-procs",
    true,
  );
  const { operands } = options;
  if (operands.length === 0) return undefined;
  const marker = options.value("-I");
  return {
    argv: marker ? operands.map((word) => word.replaceAll(marker, RUNTIME)) : [...operands, RUNTIME],
    environment,
  };
}

function unwrapOnce(launch: Launch, system: System): Launch | undefined {
  const name = baseName(launch.argv[0] ?? "");
  if (name === "su" || name === "runuser") return switchUser(launch, system);
  if (name === "xargs") return withInput(launch);
  const [valued, skipped] = WRAPPERS.get(name) ?? [];
  if (valued === undefined) return undefined;
  const options = new Options(launch.argv.slice(1), valued, true);
  if (name === "command" && options.has("-v", "-V")) return undefined;

  const resets = name === "sudo" ? !options.has("-E", "--preserve-env") : name === "env" && options.has("-i");
  const login = name === "sudo" ? system.environmentOf(LOGIN) : [];
  const environment = new Map([...login, ...(resets ? [] : launch.environment)]);
  if (name === "env") for (const variable of options.all("-u", "--unset")) environment.delete(variable);
  const argv = options.operands.slice(skipped);
  for (let match = ASSIGNMENT.exec(argv[0] ?? ""); match; match = ASSIGNMENT.exec(argv[0] ?? "")) {
    environment.set(match[1] ?? "", match[2] ?? "");
    argv.shift();
  }
  return { argv, environment };
}

const MAX_WRAPPERS = 8;

/** The command that sudo, env, timeout and their like end up running, with the environment that it gets. */
export function unwrap(launch: Launch, system: System): Launch {
  let current = launch;
  for (let layer = 0; layer < MAX_WRAPPERS; layer++) {
    const inner = unwrapOnce(current, system);
    if (!inner) break;
    current = inner;
  }
  return current;
}
