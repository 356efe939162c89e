// Records what `tofu console` prints for each expression in the .txt files, into answers.json.
// Usage: node testdata/expressions/record.mjs [--new]
// --new asks only about expressions that have no answer yet. TOFU names the program, if `tofu` is not on the path.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { ANSWERS, MODULE, readExpressions } from "./corpus.mjs";

const TOFU = process.env.TOFU ?? "tofu";
const BATCH = 40;

const scratch = mkdtempSync(path.join(tmpdir(), "tfcheck-expressions-"));
const env = { PATH: process.env.PATH, HOME: scratch, CHECKPOINT_DISABLE: "1" };

/** The console reads one line at a time, so the expressions go into locals. It prints a list of their values. */
function ask(expressions) {
  const locals = expressions.map((expression, at) => `asked_${at} = ${expression}\n`);
  writeFileSync(path.join(scratch, "asked.tf"), `locals {\n${locals.join("")}}\n`);
  const input = `[${expressions.map((_, at) => `local.asked_${at}`)}]\n`;
  const { stdout, stderr } = spawnSync(TOFU, ["console", "-no-color"], { cwd: scratch, env, input, encoding: "utf8" });
  const error = /Error: (.*)/.exec(stderr + stdout)?.[1];
  if (!error) return splitList(stdout, expressions.length);
  if (expressions.length === 1) return [{ error }];
  const half = expressions.length >> 1;
  return [...ask(expressions.slice(0, half)), ...ask(expressions.slice(half))];
}

/** Each item is indented, and ends with a comma on a line that is not indented further. */
function splitList(printed, count) {
  const items =
    printed.match(
      /^ {2}(?:<<-(EOT_*)\n[\s\S]*?\n {2}\1|\S.*[[{]\n[\s\S]*?\n {2}[\]}]\)?|[[{]\n[\s\S]*?\n {2}[\]}]|.*),$/gm,
    ) ?? [];
  if (items.length !== count) throw new Error(`expected ${count} values, but the console printed:\n${printed}`);
  return items.map((item) => item.slice(0, -1).replace(/(?<=^|\n) {2}/g, ""));
}

try {
  cpSync(MODULE, scratch, { recursive: true });
  const version = execFileSync(TOFU, ["version"], { env, encoding: "utf8" }).split("\n")[0];
  const answers = new Map(process.argv.includes("--new") ? JSON.parse(readFileSync(ANSWERS, "utf8")).answers : []);
  const expressions = readExpressions();
  const unanswered = expressions.filter((expression) => !answers.has(expression));
  for (let at = 0; at < unanswered.length; at += BATCH) {
    const batch = unanswered.slice(at, at + BATCH);
    for (const [index, answer] of ask(batch).entries()) answers.set(batch[index], answer);
  }
  const rows = expressions.map((expression) => JSON.stringify([expression, answers.get(expression)]));
  writeFileSync(ANSWERS, `{"version": ${JSON.stringify(version)}, "answers": [\n${rows.join(",\n")}\n]}\n`);
  console.log(`${rows.length} answers from ${version}`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
