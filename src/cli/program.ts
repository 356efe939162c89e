import { Command, CommanderError } from "commander";
import { InputError, messageOf } from "../support/errors.js";
import { registerCheckCommand } from "./check.js";

/** Commands set `process.exitCode` and never call `exit`, which would cut a piped report short. */
export async function run(args: readonly string[]): Promise<void> {
  const program = new Command("tfcheck").exitOverride();
  registerCheckCommand(program);
  try {
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : 2;
      return;
    }
    process.stderr.write(`tfcheck: ${error instanceof InputError ? messageOf(error) : (error as Error).stack}\n`);
    process.exitCode = 2;
  }
}
