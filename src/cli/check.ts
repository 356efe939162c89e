import { type Command, Option } from "commander";
import { check } from "../engine/check.js";
import type { VariableOption } from "../engine/options.js";

const collect = (value: string, earlier: string[] = []) => [...earlier, value];

export function registerCheckCommand(program: Command): void {
  const variables: VariableOption[] = [];
  program
    .command("check", { isDefault: true })
    .argument("<input...>")
    .option("--source <dir>")
    .option("--no-source")
    .option("--config <file>")
    .option("--images <path>", "", collect)
    .option("--format <format>")
    .addOption(new Option("--fail-on <level>").choices(["error", "warning", "note", "never"]).default("error"))
    .option("--fail-on-unchecked")
    .option("--require-ansible-init")
    .option("--all")
    .option("--tool <program>")
    .option("--only <id>", "", collect)
    .option("--skip <id>", "", collect)
    .option("--baseline <file>")
    .option("--write-baseline <file>")
    .option("--var <name=value>", "", (text) => {
      variables.push({ name: text.slice(0, text.indexOf("=")), value: text.slice(text.indexOf("=") + 1) });
    })
    .option("--var-file <file>", "", (file) => {
      variables.push({ file });
    })
    .action(async (inputs: string[], options) => {
      const report = await check({ ...options, inputs, variables });
      process.stdout.write(`${JSON.stringify(report, null, 2)}\n`);
      const levels = ["error", "warning", "note"];
      const failing = levels.slice(0, levels.indexOf(options.failOn) + 1);
      const failed =
        report.findings.some(({ severity }) => failing.includes(severity)) ||
        (options.failOnUnchecked && report.unchecked.length > 0);
      process.exitCode = report.failures.length > 0 ? 2 : failed ? 1 : 0;
    });
}
