// Compiled and run against the installed package by check-installs.
import { check, defineRule, formatReport, type Instance, type Report } from "tfcheck";

declare const process: { argv: string[] };

const named = defineRule({
  id: "site/named",
  summary: "Names every machine.",
  severity: "note",
  check: (instance: Instance) => [{ message: `It is called ${instance.name}.` }],
});

const report: Report = await check({ inputs: process.argv.slice(2), rules: [named] });
console.log(formatReport(report, "text"));
