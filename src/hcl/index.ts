import type { Source } from "./source.js";

export interface SourceOptions {
  /** `--var` and `--var-file` (absolute), in the order given. */
  readonly variables: readonly ({ readonly name: string; readonly value: string } | { readonly file: string })[];
  readonly env: Readonly<Record<string, string | undefined>>;
}

/** Whether the directory holds configuration files. Does not load the parser. */
export function holdsConfiguration(_directory: string): boolean {
  return false;
}

/** Loads the root module in a directory, or one file as a root module. */
export async function loadSource(_target: string, _options: SourceOptions): Promise<Source> {
  throw new Error("not implemented");
}

/** The root module's files as hcl2json gives them, merged, with sensitive variables' defaults masked. */
export async function convertSource(_target: string): Promise<unknown> {
  throw new Error("not implemented");
}
