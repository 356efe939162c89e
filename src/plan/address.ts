export type Key = string | number | undefined;

export interface BlockId {
  readonly module: string;
  readonly mode: "managed" | "data";
  readonly type: string;
  readonly name: string;
}

export function formatKey(key: Key): string {
  if (key === undefined) return "";
  return typeof key === "number" ? `[${key}]` : `[${JSON.stringify(key).replace(/([$%])\{/g, "$1$1{")}]`;
}

export function inModule(module: string, address: string): string {
  return module ? `${module}.${address}` : address;
}

/** A block within one module instance: `module.a["x"].data.t.n`. */
export function blockAddress({ module, mode, type, name }: BlockId): string {
  return inModule(module, `${mode === "data" ? "data." : ""}${type}.${name}`);
}

/** A block as the configuration has it, with no keys: `module.a.data.t.n`. */
export function configAddress(block: BlockId): string {
  if (!block.module.includes("[")) return blockAddress(block);
  const module = moduleSteps(block.module).map(({ name }) => `module.${name}`);
  return blockAddress({ ...block, module: module.join(".") });
}

export interface TraversalStep {
  readonly name: string;
  readonly key: Key;
}

const STEP = /([^.["\]]+)(?:\[(?:(\d+)|("(?:[^"\\]|\\.)*"))\])?/g;

/** Splits `a.b["k"].c` into names, each with the index that follows it. */
export function traversalSteps(text: string): TraversalStep[] {
  return [...text.matchAll(STEP)].map(([, name = "", number, quoted]) => ({
    name,
    key: number === undefined ? quoted && unquote(quoted) : Number(number),
  }));
}

function unquote(quoted: string): string {
  try {
    return (JSON.parse(quoted) as string).replace(/([$%])\1\{/g, "$1{");
  } catch {
    return quoted.slice(1, -1);
  }
}

export function moduleSteps(module: string): TraversalStep[] {
  return traversalSteps(module).filter((_, at) => at % 2 === 1);
}

export function moduleAddress(steps: readonly TraversalStep[]): string {
  return steps.map(({ name, key }) => `module.${name}${formatKey(key)}`).join(".");
}
