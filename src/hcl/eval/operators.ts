import { Unknown } from "../../model/value.js";
import { memoize, remember } from "../../support/collections.js";
import type { BinaryOperator, Expr, ExprOf } from "../syntax/tree.js";
import { convert } from "../values/convert.js";
import { equals } from "../values/equality.js";
import { attempt, Fault, fault } from "../values/failures.js";
import { calculate, compareNumbers } from "../values/number.js";
import { flag, number } from "../values/read.js";
import { derivedFrom } from "../values/symbols.js";
import { holdsAny, typeOf, unify } from "../values/types.js";
import {
  type Dict,
  firstUnknown,
  holdsSecret,
  isCollection,
  markIf,
  reveal,
  Secret,
  type Seq,
  sizeOf,
  type Val,
} from "../values/value.js";
import type { Scope } from "./scope.js";

export type Evaluate = (expr: Expr, scope: Scope) => Val;

export function unary(operator: "!" | "-", operand: Val): Val {
  const value = reveal(operand);
  return markIf(operand instanceof Secret, operator === "!" ? !flag(value) : calculate("-", 0, number(value)));
}

export function binary({ operator, left, right }: ExprOf<"binary">, scope: Scope, evaluate: Evaluate): Val {
  if (operator === "&&" || operator === "||") return logical(operator === "||", [left, right], scope, evaluate);
  const [a, b] = [evaluate(left, scope), evaluate(right, scope)];
  scope.runtime.budget.spend(Math.min(sizeOf(a), sizeOf(b)));
  return markIf(holdsSecret(a) || holdsSecret(b), apply(operator, reveal(a), reveal(b)));
}

function apply(operator: Exclude<BinaryOperator, "&&" | "||">, a: Val, b: Val): Val {
  switch (operator) {
    case "==":
    case "!=": {
      const same = equals(a, b);
      return same instanceof Unknown ? same : same === (operator === "==");
    }
    case "<":
      return compareNumbers(number(a), number(b)) < 0;
    case "<=":
      return compareNumbers(number(a), number(b)) <= 0;
    case ">":
      return compareNumbers(number(a), number(b)) > 0;
    case ">=":
      return compareNumbers(number(a), number(b)) >= 0;
    default:
      return calculate(operator, number(a), number(b));
  }
}

/** Either operand can settle the result, and the other may then be unknown or fail. To `&&`, null is false. */
function logical(settling: boolean, operands: readonly Expr[], scope: Scope, evaluate: Evaluate): Val {
  const outcomes: (Val | Fault)[] = [];
  for (const operand of operands) {
    const outcome = attempt(() => convert(evaluate(operand, scope), "bool"));
    if (!(outcome instanceof Fault) && reveal(outcome) === settling) return outcome;
    if (outcome === null && !settling) return false;
    outcomes.push(outcome);
  }
  const values = outcomes.filter((outcome): outcome is Val => !(outcome instanceof Fault));
  const unknown = values.map(firstUnknown).find(Boolean);
  if (unknown) return derivedFrom(unknown);
  if (values.length < outcomes.length) throw outcomes.find((outcome) => outcome instanceof Fault);
  for (const value of values) flag(reveal(value));
  return markIf(values.some(holdsSecret), !settling);
}

export function conditional(expr: ExprOf<"conditional">, scope: Scope, evaluate: Evaluate): Val {
  const condition = evaluate(expr.condition, scope);
  const unknown = firstUnknown(condition);
  if (unknown) {
    const [a, b] = [attempt(() => evaluate(expr.ifTrue, scope)), attempt(() => evaluate(expr.ifFalse, scope))];
    if (a instanceof Fault || b instanceof Fault) return derivedFrom(unknown);
    scope.runtime.budget.spend(Math.min(sizeOf(a), sizeOf(b)));
    return equals(a, b) === true ? markIf(holdsSecret(b), a) : derivedFrom(unknown);
  }
  const [taken, other] = flag(reveal(condition)) ? [expr.ifTrue, expr.ifFalse] : [expr.ifFalse, expr.ifTrue];
  const value = evaluate(taken, scope);
  const type = typeOf(value);
  // The other branch cannot change these, so it need not be evaluated.
  if (type === "string" || type === "any") return markIf(condition instanceof Secret, value);
  const alternative = attempt(() => evaluate(other, scope));
  return markIf(condition instanceof Secret, alternative instanceof Fault ? value : unified(value, alternative, scope));
}

/** `each.value.large ? local.all : {}` has the same two results for every instance, however large they are. */
const unifiedPairs = memoize((_: Seq | Dict) => new WeakMap<Seq | Dict, Val>());

function unified(value: Val, alternative: Val, scope: Scope): Val {
  const compute = () => toCommonType(value, alternative, scope);
  return isCollection(value) && isCollection(alternative)
    ? remember(unifiedPairs(value), alternative, compute)
    : compute();
}

function toCommonType(value: Val, alternative: Val, scope: Scope): Val {
  const types = [typeOf(value), typeOf(alternative)];
  const common = unify(types);
  if (common === types[0]) return value;
  if (isCollection(reveal(value))) scope.runtime.budget.spend(sizeOf(value));
  if (common) return convert(value, common);
  // With a null or unknown part, OpenTofu may find a common type where we see none.
  const mayAgree = types.every((type) => typeof type === "object") && types.some(holdsAny);
  return mayAgree ? value : fault("the two results of a conditional have inconsistent types");
}
