import { readFileSync, statSync } from "node:fs";

export type Input =
  /** `file` is absolute, and absent for standard input. `json` is an object with a `format_version` we can read. */
  | { readonly kind: "plan"; readonly file?: string; readonly json: Record<string, unknown> }
  | { readonly kind: "hcl"; readonly target: string };

/** `target` is absolute or `-`. A stream from Terragrunt holds several plans. */
export async function readInputs(target: string, _options: { tool?: string; cwd: string }): Promise<Input[]> {
  if (statSync(target).isDirectory()) return [{ kind: "hcl", target }];
  return [{ kind: "plan", file: target, json: JSON.parse(readFileSync(target, "utf8")) }];
}
