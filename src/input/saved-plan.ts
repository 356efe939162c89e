// A saved plan's format is private to the program that wrote it, so that program turns it into JSON.
import { execFile } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { stripVTControlCharacters } from "node:util";
import { InputError } from "../support/errors.js";
import { displayPath } from "../support/files.js";
import { holdsHcl } from "./directories.js";
import { MAX_PLAN_BYTES, tooLarge } from "./limits.js";
import type { ReadOptions } from "./options.js";

const TOOLS = ["tofu", "terraform"];
const MAX_REASON_LINES = 20;
const MAX_REASON_WIDTH = 300;
const DO_IT_YOURSELF = "run `tofu show -json tfplan > plan.json` where the plan was made, and check plan.json";

export interface SavedPlan {
  readonly name: string;
  readonly bytes: Buffer;
  /** Where those bytes lie, unless they came through a pipe or from gzip. */
  readonly file?: string;
  /** The directory that the input came from. */
  readonly directory?: string;
}

export async function showSavedPlan(plan: SavedPlan, options: ReadOptions): Promise<Buffer> {
  if (options.tool === false)
    throw new InputError(
      `${plan.name} is a saved plan, and showing it would run the providers in its folder. Name the tool to allow that, or ${DO_IT_YOURSELF}.`,
    );
  if (plan.file) return show(plan.file, plan, options);
  // The plan holds secrets, and only this user can enter a directory that mkdtemp makes.
  const scratch = mkdtempSync(path.join(tmpdir(), "tfcheck-"));
  try {
    const copy = path.join(scratch, "tfplan");
    writeFileSync(copy, plan.bytes);
    return await show(copy, plan, options);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Each program refuses the other's plans, so both are tried. */
async function show(file: string, plan: SavedPlan, options: ReadOptions): Promise<Buffer> {
  const { tool, cwd } = options;
  const directory = rootModuleOf(plan, options);
  const failures: string[] = [];
  for (const program of tool ? [tool] : TOOLS) {
    const command = /[\\/]/.test(program) ? path.resolve(cwd, program) : program;
    const { code, stdout, stderr } = await run(command, ["show", "-json", "-no-color", file], directory);
    if (code === 0) return stdout;
    if (code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER") throw tooLarge(plan.name, "is shown as");
    if (code === "ENOENT") continue;
    failures.push(
      `\`${program} show -json\` failed in ${displayPath(directory, cwd)} (${typeof code === "number" ? "exit " : ""}${code})${reasonIn(stderr)}`,
    );
  }
  if (failures.length > 0) throw new InputError(`cannot read the saved plan ${plan.name}: ${failures.join("\n")}`);
  const absent = tool ? `${tool} was not found` : "neither tofu nor terraform is on the PATH";
  throw new InputError(
    `${plan.name} is a saved plan, and ${absent}. Name the program with --tool, or ${DO_IT_YOURSELF}.`,
  );
}

/** `show` needs the providers that `init` installed in the root module, and a plan may be saved anywhere. */
function rootModuleOf({ directory }: SavedPlan, { source, cwd }: ReadOptions): string {
  const candidates = [source && path.resolve(cwd, source), directory, cwd, directory && path.dirname(directory)].filter(
    (candidate) => typeof candidate === "string",
  );
  const isInitialised = (candidate: string) => existsSync(path.join(candidate, ".terraform"));
  return candidates.find(isInitialised) ?? candidates.find(holdsHcl) ?? cwd;
}

function run(command: string, args: string[], cwd: string) {
  return new Promise<{ code: string | number; stdout: Buffer; stderr: Buffer }>((resolve) => {
    const settings = { cwd, encoding: "buffer", maxBuffer: MAX_PLAN_BYTES, windowsHide: true } as const;
    const child = execFile(command, args, settings, (error, stdout, stderr) =>
      resolve({ code: error ? (error.code ?? error.signal ?? 1) : 0, stdout, stderr }),
    );
    child.stdin?.end();
  });
}

/** Standard output is never passed on, nor are a wrapper's workflow commands: both may hold the plan. */
function reasonIn(stderr: Buffer): string {
  const lines = stripVTControlCharacters(stderr.toString("utf8", 0, 1 << 16))
    .split(/[\r\n]+/)
    .map((line) => line.replace(/^[╷│╵]/, "").trim())
    .filter((line) => line !== "" && !/^::|##\[|"format_version"/.test(line))
    .slice(0, MAX_REASON_LINES);
  return lines.length > 0 ? `:\n${lines.map((line) => `  ${line.slice(0, MAX_REASON_WIDTH)}`).join("\n")}` : "";
}
