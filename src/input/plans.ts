import { InputError } from "../support/errors.js";
import { brokenJson, otherJson, otherText, wrongInput } from "./diagnosis.js";
import { type Found, findObjects } from "./documents.js";

export type PlanJson = Record<string, unknown>;

const PLAN_KEYS = ["planned_values", "resource_changes", "configuration", "output_changes", "prior_state", "errored"];

/** Every plan in the text. One that cannot be read fails them all, so that no unit goes unchecked in silence. */
export function plansIn(text: string, name: string): PlanJson[] {
  if (/^\s*\[\s*[[{]/.test(text)) throw otherText(name, text);
  const plans: PlanJson[] = [];
  let other: Found | undefined;
  for (const found of findObjects(text, name)) {
    const which = plans.length > 0 ? `document ${plans.length + 1} of ${name}` : name;
    if ("json" in found && isPlan(found.json)) plans.push(validated(found.json, which));
    else if (isShowOutput(found)) throw failure(found, text, which);
    else other ??= found;
  }
  if (plans.length > 0) return plans;
  // A JSON fragment in the middle of other text, such as a policy in a readable plan, does not describe the input.
  const describes = other && (/^\s*\{/.test(text) || ("json" in other && "@level" in other.json));
  throw other && describes ? failure(other, text, name) : otherText(name, text);
}

const isPlan = (json: PlanJson) => "format_version" in json && PLAN_KEYS.some((key) => key in json);

function isShowOutput(found: Found): boolean {
  if ("json" in found) return "format_version" in found.json;
  return found.text.includes('"format_version"') || '{"format_version"'.startsWith(found.text.trimEnd());
}

function failure(found: Found, text: string, name: string): InputError {
  if ("broken" in found) return brokenJson(name, found.broken, lineAt(text, found.offset));
  return versionProblem(found.json, name) ?? otherJson(name, found.json);
}

function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf("\n"); at >= 0 && at < offset; at = text.indexOf("\n", at + 1)) line++;
  return line;
}

function validated(plan: PlanJson, name: string): PlanJson {
  const problem = versionProblem(plan, name);
  if (problem) throw problem;
  if (plan.errored === true)
    throw wrongInput(
      name,
      "is an errored plan: planning failed part of the way, so it is incomplete and cannot be applied",
      "Fix the errors that `tofu plan -out=tfplan` reports, then run `tofu show -json tfplan > plan.json`",
    );
  return plan;
}

function versionProblem({ format_version: version }: PlanJson, name: string): InputError | undefined {
  if (version === undefined) return undefined;
  const major = typeof version === "string" ? /^(\d{1,4})(?:\.\d{1,4}){0,2}$/.exec(version)?.[1] : undefined;
  if (major === undefined) return wrongInput(name, 'has a format_version that is not a version such as "1.2"');
  if (Number(major) <= 1) return undefined;
  return new InputError(
    `${name} has plan format version ${version}, and this tfcheck reads 0.1 to 1.x. Upgrade tfcheck, or run \`tofu show -json tfplan > plan.json\` with a release that writes 1.x.`,
  );
}
