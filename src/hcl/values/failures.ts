// The two ways in which evaluation stops short. Neither is an Error: `try` and unknown values throw them by the
// thousand, and a stack trace would cost more than the evaluation.
import { Unknown } from "../../model/value.js";

/** OpenTofu would fail here too, so `try` and `can` catch it. The message never holds a value. */
export class Fault {
  constructor(readonly message: string) {}
}

/** OpenTofu may well have a value here, but we do not. The operation's result is unknown. */
export class Gap {
  constructor(readonly reason: string) {}

  get unknown(): Unknown {
    return new Unknown(this.reason);
  }
}

export function fault(message: string): never {
  throw new Fault(message);
}

export function gap(reason: string): never {
  throw new Gap(reason);
}

export function overLimit(what: string, limit: number): never {
  return gap(`${what} is over tfcheck's limit of ${limit}`);
}

/** The result, or the fault that `try` would catch. */
export function attempt<T>(compute: () => T): T | Fault {
  try {
    return compute();
  } catch (error) {
    if (error instanceof Fault) return error;
    throw error;
  }
}
