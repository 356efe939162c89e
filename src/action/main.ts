import { describeFault, prepareProcess } from "../cli/process.js";
import { annotation } from "../report/annotation.js";
import { installDependencies } from "./install.js";

export async function main(): Promise<void> {
  prepareProcess();
  try {
    installDependencies();
    // Imported late, because what it imports may only just have been installed.
    const { runAction } = await import("./run.js");
    process.exitCode = await runAction(process.env);
  } catch (error) {
    process.stdout.write(annotation("error", { title: "tfcheck could not check" }, describeFault(error)));
    process.exitCode = 2;
  }
}
