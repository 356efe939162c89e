// As much Jinja as pins use: `{{ name }}`, `{{ name.key }}`, and filters that leave a defined value as it is.
import { isRecord, own } from "../support/collections.js";

const MAX_TEXT_LENGTH = 1024;
const MAX_DEPTH = 32;
const TEMPLATE = /\{\{([^{}]*)\}\}/g;
const VARIABLE = /^[A-Za-z_]\w*(?:\.\w+|\[(?:'\w+'|"\w+"|\d+)\])*$/;
const HARMLESS_FILTER = /^(?:int|string|trim|list|mandatory|(?:default|d)\([^()]*\))$/;

/** Gives a value with its outermost templates filled in, or undefined when the file does not settle them. */
export type Resolver = (value: unknown) => unknown;

export function resolverFor(variables: Record<string, unknown>): Resolver {
  const resolved = new Map<string, unknown>();

  function resolve(value: unknown, depth: number): unknown {
    if (typeof value !== "string" || !/\{[{%]/.test(value)) return value;
    if (!resolved.has(value) && depth < MAX_DEPTH && value.length <= MAX_TEXT_LENGTH) {
      resolved.set(value, undefined); // What a cycle finds.
      resolved.set(value, render(value, depth + 1));
    }
    return resolved.get(value);
  }

  function render(template: string, depth: number): unknown {
    const pieces = template.split(TEMPLATE);
    if (pieces.some((piece) => /\{[{%]/.test(piece))) return undefined;
    const values = pieces.map((piece, at) => (at % 2 ? evaluate(piece, depth) : piece));
    if (values.length === 3 && values[0] === "" && values[2] === "") return values[1];
    return values.every((part) => typeof part === "string" || typeof part === "number")
      ? values.join("").slice(0, MAX_TEXT_LENGTH)
      : undefined;
  }

  function evaluate(expression: string, depth: number): unknown {
    const [subject = "", ...filters] = expression.split("|").map((part) => part.trim());
    if (!filters.every((filter) => HARMLESS_FILTER.test(filter))) return undefined;
    if (/^\d+$/.test(subject)) return subject;
    if (!VARIABLE.test(subject)) return undefined;
    // A default is not taken for a variable that this file lacks: another file may set it.
    let value: unknown = variables;
    for (const key of subject.match(/\w+/g) ?? []) {
      const member = Array.isArray(value) ? value[Number(key)] : isRecord(value) ? own(value, key) : undefined;
      value = resolve(member, depth);
    }
    return value;
  }

  return (value) => resolve(value, 0);
}
