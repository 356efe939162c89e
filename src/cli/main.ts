import { CommanderError } from "commander";
import { fail, prepareProcess } from "./process.js";
import { createProgram } from "./program.js";

export async function main(): Promise<void> {
  prepareProcess();
  try {
    const program = createProgram();
    if (process.argv.length <= 2) program.help({ error: true });
    await program.parseAsync();
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
    else fail(error);
  }
}
