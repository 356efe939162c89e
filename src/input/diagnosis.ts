// Names an input that is not a plan, and the command that gives one. Nothing here quotes the input.
import { InputError } from "../support/errors.js";

const SHOW = "`tofu show -json tfplan > plan.json`";
const PLAN_AND_SHOW = "`tofu plan -out=tfplan && tofu show -json tfplan > plan.json`";

export function wrongInput(name: string, problem: string, remedy = `Make a plan with ${PLAN_AND_SHOW}`): InputError {
  return new InputError(`${name} ${problem}. ${remedy} (or the same with terraform).`);
}

export function brokenJson(name: string, broken: "truncated" | "malformed", line: number): InputError {
  const problem =
    broken === "truncated"
      ? `is truncated: its JSON breaks off on line ${line}`
      : `is not valid JSON (near line ${line}); other output may be mixed into it`;
  return wrongInput(name, problem, `Write it again with ${SHOW}`);
}

export function otherJson(name: string, json: Record<string, unknown>): InputError {
  const has = (...keys: string[]) => keys.every((key) => Object.hasOwn(json, key));
  if (has("@level") || has("@message"))
    return wrongInput(name, "is the event stream of `plan -json`, which leaves out the planned values");
  if (has("lineage") || has("version", "serial") || has("version", "terraform_version"))
    return wrongInput(name, "is a state file, not a plan");
  if (has("provider_schemas")) return wrongInput(name, "is the output of `providers schema -json`, not a plan");
  if (has("format_version", "valid")) return wrongInput(name, "is the output of `validate -json`, not a plan");
  if (has("format_version"))
    return wrongInput(name, "is a state, not a plan: `show -json` prints the state when it is given no plan file");
  if (has("findings", "summary")) return wrongInput(name, "is a tfcheck report, not a plan");
  if (has("name", "users", "groups")) return wrongInput(name, "is an image manifest, which belongs after --images");
  if (has("resource") || has("module"))
    return wrongInput(name, "is not a plan; a configuration in JSON needs a name that ends in .tf.json");
  return wrongInput(name, "is JSON, but not a plan: it has no format_version");
}

const ARCHIVES = [
  ["PK\x03\x04", "a zip archive"],
  ["BZh", "compressed with bzip2"],
  ["\xfd7zXZ", "compressed with xz"],
  ["\x28\xb5\x2f\xfd", "compressed with zstd"],
  ["\x1f\x8b", "compressed with gzip twice"],
] as const;

export function archive(name: string, bytes: Buffer): InputError | undefined {
  const head = bytes.toString("latin1", 0, 262);
  const kind =
    head.endsWith("ustar") && head.includes("\0")
      ? "a tar archive"
      : ARCHIVES.find(([magic]) => head.startsWith(magic))?.[1];
  return kind && wrongInput(name, `is ${kind}, not a plan`, `Unpack it, or write the plan with ${SHOW}`);
}

const PLAN_TEXT =
  /(?:OpenTofu|Terraform) (?:will perform|used the selected providers)|Plan:\S{0,8} \d+ to (?:add|import)|No changes\.|Changes to Outputs:| will be (?:created|destroyed|updated in-place)|Refreshing state\.\.\./;

export function otherText(name: string, text: string): InputError {
  const start = text.trimStart().slice(0, 64);
  if (start === "") return wrongInput(name, "is empty; the command that wrote it may have failed");
  if (start.startsWith('"{\\"'))
    return wrongInput(name, "is JSON quoted as a string", `Unquote it with \`jq -r .\`, or write it with ${SHOW}`);
  if (/^(?:\[\s*(?:[[\]{"]|[\d.]+\s*[,\]])|(?:null|true|false|[\d.]+|"[^\n]*")\s*$)/.test(start))
    return wrongInput(name, "is JSON, but not a plan: a plan is one object");
  if (/^\{\s*$/.test(start)) return brokenJson(name, "truncated", 1);
  if (PLAN_TEXT.test(text)) return wrongInput(name, "is the plan as text for people to read, not as JSON");
  if (/\bError: /.test(text))
    return wrongInput(name, "holds an error message from the command that wrote it, and no plan");
  if (/^(?:resource|module|variable|provider|terraform|locals|data) ["{]/m.test(text))
    return wrongInput(name, "looks like HCL, which is read from a directory or a file whose name ends in .tf or .tofu");
  if (text.includes("\0")) return wrongInput(name, "is binary data, and not a saved plan");
  return wrongInput(name, "is not a plan: it holds no JSON");
}
