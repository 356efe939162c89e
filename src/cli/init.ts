import type { Command } from "commander";

export function registerInitCommand(program: Command): void {
  program
    .command("init")
    .description("write a commented tfcheck.yaml, from the networks, volumes and images of a plan")
    .argument("[input]", "a plan, - for standard input, or a directory of HCL")
    .action(async (input: string | undefined) => {
      const { writeStarter } = await import("../starter/index.js");
      process.stderr.write(`Wrote ${await writeStarter(input, {})}. It changes nothing until you edit it.\n`);
    });
}
