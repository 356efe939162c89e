import { Unknown } from "../../model/value.js";
import type { Builtin, CallContext } from "../functions/define.js";
import { FUNCTIONS, IMPURE } from "../functions/index.js";
import { childrenOf, type Expr, type ExprOf } from "../syntax/tree.js";
import { pairsOf } from "../values/access.js";
import { attempt, Fault, fault, gap } from "../values/failures.js";
import { expanded, sequence, unmarked } from "../values/read.js";
import { derivedFrom, everyUnknown, isIdentifier, isSymbolic } from "../values/symbols.js";
import {
  firstUnknown,
  holdsSecret,
  isCollection,
  markIf,
  reveal,
  Secret,
  settle,
  sizeOf,
  surfaceOf,
  type Val,
} from "../values/value.js";
import type { Evaluate } from "./operators.js";
import { type Scope, templateScope } from "./scope.js";

export function call(expr: ExprOf<"call">, scope: Scope, evaluate: Evaluate): Val {
  const name = expr.name.replace(/^core::/, "");
  if (name === "try" || name === "can") return (name === "try" ? firstSuccess : succeeds)(expr, scope, evaluate);
  if (IMPURE.has(name)) gap(`${name}() gives another value each time`);
  const builtin = FUNCTIONS.get(name) ?? gap(`tfcheck does not evaluate the function ${name}`);
  const given = expr.args.map((arg) => evaluate(arg, scope));
  const args = expr.expands ? [...given.slice(0, -1), ...spread(given.at(-1) ?? null)] : given;
  const { runtime } = scope;
  const render: CallContext["render"] = (template, variables) =>
    runtime.budget.nested(() => evaluate(runtime.parser.template(template), templateScope(runtime, variables)));
  try {
    return invoke(builtin, args, { runtime, render });
  } catch (error) {
    throw error instanceof Fault ? new Fault(`${name}: ${error.message}`) : error;
  }
}

function spread(last: Val): Val[] {
  return sequence(reveal(last)).items.map((item) => markIf(last instanceof Secret, item));
}

function invoke(builtin: Builtin, given: readonly Val[], context: CallContext): Val {
  const { budget, onSensitive } = context.runtime;
  for (const arg of given) if (typeof arg === "string") budget.spend(sizeOf(arg));
  if (builtin.reach === "marks") return builtin.run(given, context);
  if (builtin.reach !== "deep") {
    const result = builtin.run(given.map(reveal), context);
    if (builtin.reach === "surface") budget.spend(surfaceOf(result));
    const isSensitive = given.some((arg) => arg instanceof Secret);
    return markIf(isSensitive, result);
  }
  const args = given.map(expanded);
  for (const arg of args) if (typeof arg !== "string") budget.spend(sizeOf(arg));
  const raw = builtin.run(args.map(unmarked), context);
  const result = typeof raw === "string" ? settle(raw) : raw;
  budget.spend(sizeOf(result));
  if (!args.some(holdsSecret)) return result;
  const isDisguised =
    typeof result === "string" ? !args.every((arg) => showsVerbatim(result, arg)) : isCollection(result);
  if (isDisguised) onSensitive(result, true);
  return markIf(true, result);
}

/** Whether each secret in the argument stands unchanged in the result, where masking the secret itself is enough. */
function showsVerbatim(result: string, arg: Val): boolean {
  if (arg instanceof Secret) return typeof arg.value === "string" && result.includes(arg.value);
  if (!isCollection(arg) || !arg.hasSecret) return true;
  return pairsOf(arg).every(([, item]) => showsVerbatim(result, item));
}

/** Whether the expression only picks and gathers, so that an unknown value inside its result cannot hide an error. */
function onlyGathers(expr: Expr): boolean {
  if (expr.kind === "attribute" || expr.kind === "index" || expr.kind === "name") return true;
  return expr.kind === "embedded" && childrenOf(expr).every(onlyGathers);
}

function firstSuccess({ args, expands }: ExprOf<"call">, scope: Scope, evaluate: Evaluate): Val {
  if (expands) gap("tfcheck does not evaluate try with an expanded argument");
  for (const [at, arg] of args.entries()) {
    const value = attempt(() => evaluate(arg, scope));
    if (value instanceof Fault) continue;
    const unknown = firstUnknown(value);
    // A gap in the value may be an error to OpenTofu, which would then go on to the next argument.
    const isSettled = !unknown || at === args.length - 1 || onlyGathers(arg) || isSymbolic(value);
    return isSettled ? value : derivedFrom(unknown);
  }
  return fault("no argument of try succeeds");
}

function succeeds({ args }: ExprOf<"call">, scope: Scope, evaluate: Evaluate): Val {
  const [arg] = args;
  if (!arg || args.length > 1) return fault("can takes one argument");
  const value = attempt(() => evaluate(arg, scope));
  if (value instanceof Fault) return false;
  const unknown = firstUnknown(value);
  if (!unknown || everyUnknown(value, isIdentifier)) return true;
  return onlyGathers(arg) && !(reveal(value) instanceof Unknown) ? true : derivedFrom(unknown);
}
