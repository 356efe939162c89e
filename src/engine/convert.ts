import type { LoadOptions } from "./options.js";

/** The input as JSON data with sensitive values masked: one document for each plan that it holds. */
export async function convert(_input: string, _options: LoadOptions & { resolved?: boolean }): Promise<unknown[]> {
  throw new Error("not implemented");
}
