import { memoize } from "../../support/collections.js";
import { childrenOf, type Expr, literalOf, SPLAT_ITEM, unwrapped } from "./tree.js";

/** A name and the constant steps after it. An index is in a list, to tell `a["b"]` from `a.b`. */
export type Traversal = readonly [root: string, ...steps: (string | readonly [key: string])[]];

export function traversalOf(wrapped: Expr): Traversal | undefined {
  const expr = unwrapped(wrapped);
  if (expr.kind === "name") return [expr.name];
  if (expr.kind !== "attribute" && expr.kind !== "index") return undefined;
  const source = traversalOf(expr.source);
  if (!source) return undefined;
  if (expr.kind === "attribute") return [...source, expr.name];
  const key = expr.key.kind === "number" ? expr.key.digits : literalOf(expr.key);
  return key === undefined ? undefined : [...source, [String(key)]];
}

/** What an expression reads from outside itself. */
export const referencesIn: (expr: Expr) => readonly Traversal[] = memoize((expr: Expr) => {
  const whole = traversalOf(expr);
  if (whole) return [whole];
  const bound = expr.kind === "for" ? [expr.keyName, expr.valueName] : expr.kind === "splat" ? [SPLAT_ITEM] : [];
  // The first child is the collection, which is outside the scope of those names.
  return childrenOf(expr).flatMap((child, at) =>
    at === 0 || bound.length === 0
      ? referencesIn(child)
      : referencesIn(child).filter(([root]) => !bound.includes(root)),
  );
});

export const freeNames = memoize(
  (expr: Expr): ReadonlySet<string> => new Set(referencesIn(expr).map(([root]) => root)),
);
