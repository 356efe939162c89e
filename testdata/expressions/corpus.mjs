import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

const HERE = path.dirname(fileURLToPath(import.meta.url));

export const MODULE = path.join(HERE, "module");
export const ANSWERS = path.join(HERE, "answers.json");

/** One expression a line. A line that starts with `|` continues the one before, and `#` starts a comment. */
export function readExpressions() {
  const files = readdirSync(HERE).filter((name) => name.endsWith(".txt"));
  const lines = files.sort().flatMap((name) => readFileSync(path.join(HERE, name), "utf8").split(/\n(?!\|)/));
  return lines.filter((line) => line && !line.startsWith("#")).map((line) => line.replaceAll("\n|", "\n"));
}
