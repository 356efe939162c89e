import type { Plan } from "../plan/plan.js";
import { type MarkedValue, sensitiveAttributes, sensitiveInputs } from "../plan/secrets.js";
import type { JoinedStack } from "../stack/joined-stack.js";
import { holdsSensitive } from "../stack/values.js";
import { type Secrets, textsIn } from "./secrets.js";

export function addPlanSecrets(secrets: Secrets, plan: Plan, stack: JoinedStack): void {
  secrets.add(sensitiveInputs(plan), false);
  for (const marked of sensitiveAttributes(plan)) secrets.add(unexplained(marked, stack), true);
}

/**
 * A plan marks a whole map that has a secret merged into it. Evaluating the HCL announces the secret itself,
 * so the rest of what the HCL gives may stay readable.
 */
function unexplained({ address, name, value }: MarkedValue, stack: JoinedStack): unknown {
  const written = typeof value === "object" ? stack.resource(address)?.body?.value(name) : undefined;
  if (!written || !holdsSensitive(written)) return value;
  const explained = new Set(textsIn(written));
  return textsIn(value).filter((text) => !explained.has(text));
}
