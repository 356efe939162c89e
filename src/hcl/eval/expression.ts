import { Unknown } from "../../model/value.js";
import { remember } from "../../support/collections.js";
import { freeNames } from "../syntax/references.js";
import { type Expr, type ExprOf, SPLAT_ITEM } from "../syntax/tree.js";
import { attributeOf, elementOf, pairsOf } from "../values/access.js";
import { attempt, Fault, fault, Gap, gap } from "../values/failures.js";
import { parseNumber } from "../values/number.js";
import { flag, sequence, text, textWithHoles } from "../values/read.js";
import { isIdentifier } from "../values/symbols.js";
import {
  checkLength,
  Dict,
  markIf,
  object,
  reveal,
  Secret,
  Seq,
  settle,
  surfaceOf,
  tuple,
  type Val,
} from "../values/value.js";
import { call } from "./call.js";
import { binary, conditional, unary } from "./operators.js";
import type { Scope } from "./scope.js";

const BUILDERS: ReadonlySet<Expr["kind"]> = new Set(["splat", "tuple", "object", "for", "template", "join", "binary"]);

/** Throws a Fault where OpenTofu would fail. A gap makes only the innermost expression around it unknown. */
export function evaluate(expr: Expr, scope: Scope): Val {
  scope.runtime.budget.spend(1);
  if (expr.kind === "literal") return expr.value;
  if (expr.kind === "name") return scope.lookup(expr.name);
  if (!scope.innermost || scope.bindsAny(freeNames(expr))) return orUnknown(expr, scope);
  // Without this, `element(port.all[*].id, count.index)` would be quadratic.
  let result = scope.invariants.get(expr);
  if (result === undefined) {
    result = attempt(() => orUnknown(expr, scope));
    scope.invariants.set(expr, result);
  }
  if (result instanceof Fault) throw result;
  return result;
}

function orUnknown(expr: Exclude<Expr, { kind: "literal" | "name" }>, scope: Scope): Val {
  try {
    const value = compute(expr, scope);
    if (BUILDERS.has(expr.kind)) scope.runtime.budget.spend(surfaceOf(value));
    return value;
  } catch (error) {
    if (error instanceof Gap) return error.unknown;
    throw error;
  }
}

function compute(expr: Exclude<Expr, { kind: "literal" | "name" }>, scope: Scope): Val {
  switch (expr.kind) {
    case "number":
      return parseNumber(expr.digits) ?? fault("the number is invalid");
    case "attribute":
      return attributeOf(evaluate(expr.source, scope), expr.name);
    case "index":
      return elementOf(evaluate(expr.source, scope), evaluate(expr.key, scope));
    case "splat":
      return splat(expr, scope);
    case "tuple":
      return tuple(expr.items.map((item) => evaluate(item, scope)));
    case "object":
      return objectLiteral(expr, scope);
    case "call":
      return call(expr, scope, evaluate);
    case "unary":
      return unary(expr.operator, evaluate(expr.operand, scope));
    case "binary":
      return binary(expr, scope, evaluate);
    case "conditional":
      return conditional(expr, scope, evaluate);
    case "for":
      return loop(expr, scope);
    case "template":
      return concatenate(expr.parts.map((part) => evaluate(part, scope)));
    case "join": {
      const strings = evaluate(expr.loop, scope);
      return markIf(strings instanceof Secret, concatenate(sequence(reveal(strings)).items));
    }
    case "embedded":
      return evaluate(expr.inner, scope);
    case "invalid":
      return gap(`an expression or template does not parse (${expr.problem})`);
  }
}

function concatenate(parts: readonly Val[]): Val {
  let joined = "";
  for (const part of parts) {
    joined += textWithHoles(reveal(part));
    checkLength(joined.length);
  }
  const isSensitive = parts.some((part) => part instanceof Secret);
  return markIf(isSensitive, settle(joined));
}

function objectLiteral({ items }: ExprOf<"object">, scope: Scope): Val {
  const pairs = items.map(({ key, value }) => [evaluate(key, scope), evaluate(value, scope)] as const);
  const isSensitive = pairs.some(([key]) => key instanceof Secret);
  return markIf(isSensitive, object(pairs.map(([key, value]) => [text(reveal(key)), value])));
}

function splat(expr: ExprOf<"splat">, scope: Scope): Val {
  const marked = evaluate(expr.source, scope);
  const source = reveal(marked);
  if (source instanceof Unknown && !isIdentifier(source)) gap(source.reason);
  const isSensitive = marked instanceof Secret;
  const elements = source instanceof Seq ? source : tuple(source === null ? [] : [source]);
  const items = elements.items.map((item) => evaluate(expr.each, scope.bind(SPLAT_ITEM, item)));
  const element = expr.each.kind === "name" ? elements.element : "any";
  return markIf(isSensitive, new Seq(elements.kind === "tuple" ? "tuple" : "list", items, element, elements.shuffled));
}

function loop(expr: ExprOf<"for">, scope: Scope): Val {
  const marked = evaluate(expr.collection, scope);
  const collection = reveal(marked);
  let isSensitive = marked instanceof Secret;
  const read = (part: Expr, inner: Scope) => {
    const value = evaluate(part, inner);
    isSensitive ||= value instanceof Secret;
    return reveal(value);
  };
  const results: [key: string, value: Val][] = [];
  for (const [key, value] of pairsOf(collection)) {
    // Marking the element lets `onSensitive` hear of what functions make of it.
    let inner = scope.bind(expr.valueName, markIf(marked instanceof Secret, value));
    if (expr.keyName) inner = inner.bind(expr.keyName, key);
    if (expr.condition && !flag(read(expr.condition, inner))) continue;
    results.push([expr.key ? text(read(expr.key, inner)) : "", evaluate(expr.value, inner)]);
  }
  if (expr.key) return markIf(isSensitive, expr.groups ? grouped(results) : keyed(results));
  const items = results.map(([, value]) => value);
  return markIf(isSensitive, new Seq("tuple", items, "any", collection instanceof Seq && collection.shuffled));
}

function keyed(results: readonly [string, Val][]): Dict {
  const byKey = new Map(results);
  return byKey.size < results.length ? fault("two items produce the same key") : new Dict("object", byKey);
}

function grouped(results: readonly [string, Val][]): Dict {
  const groups = new Map<string, Val[]>();
  for (const [key, value] of results) remember(groups, key, (): Val[] => []).push(value);
  return object([...groups].map(([key, values]) => [key, tuple(values)]));
}
