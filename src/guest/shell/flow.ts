// What can be told about a script's control flow from its shape alone.
import { bareText, type Command, type List, type Pipeline } from "./syntax.js";

function listsIn(command: Command): readonly List[] {
  switch (command.kind) {
    case "simple":
    case "function":
      return [];
    case "if":
      return [...command.branches.flatMap(({ condition, body }) => [condition, body]), command.otherwise];
    case "case":
      return command.bodies;
    case "while":
    case "until":
      return [command.condition, command.body];
    default:
      return [command.body];
  }
}

type Test = (name: string, argument: string | undefined) => boolean;

function runs(command: Command, test: Test): boolean {
  if (command.kind === "simple") return test(bareText(command.words[0]) ?? "", bareText(command.words[1]));
  return listsIn(command).some((list) => listRuns(list, test));
}

function listRuns(list: List, test: Test): boolean {
  return list.some((chain) => chain.some(({ commands }) => commands.some((command) => runs(command, test))));
}

export function calls(list: List, program: string): boolean {
  return listRuns(list, (name) => name === program);
}

const failsOutright: Test = (name, argument) =>
  /^(exit|return)$/.test(name) ? argument !== "0" : /^(false|poweroff|shutdown|halt)$/.test(name);

/** Whether this handler of a failure gives up, so that the failure is not tolerated after all. */
export function givesUp(handler: List, functions: ReadonlyMap<string, Command>): boolean {
  return listRuns(handler, (name, argument) => {
    const body = functions.get(name);
    return body ? runs(body, failsOutright) : failsOutright(name, argument);
  });
}

/** The only pipeline of a condition. */
export function soleTest(condition: List): Pipeline | undefined {
  return condition.length === 1 && condition[0]?.length === 1 ? condition[0][0] : undefined;
}

export function programOf(pipeline: Pipeline | undefined): string | undefined {
  const command = pipeline?.commands.at(-1);
  return command?.kind === "simple" ? bareText(command.words[0]) : undefined;
}

export function succeedsOnFilesystem(test: Pipeline | undefined): boolean {
  return /^(blkid|findfs|mount)$/.test(programOf(test) ?? "") && !test?.negated;
}
