import { holesIn } from "../../model/holes.js";
import type { Field } from "./keys.js";

/** Why an entry fails, or why the inputs cannot say whether it does. */
export type Objection =
  { readonly field: Field; readonly problem: string; readonly fix: string } | { readonly undecided: string };

/** For a field whose text holds a hole. */
export function unknownField(name: string, text: string): Objection {
  return { undecided: `${name} is not known: ${holesIn(text)[0]?.reason}` };
}
