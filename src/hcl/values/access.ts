import { Unknown } from "../../model/value.js";
import { fault, gap } from "./failures.js";
import { isNum } from "./number.js";
import { dictionary, integer, text } from "./read.js";
import { derivedFrom, stepInto } from "./symbols.js";
import { Dict, firstUnknown, Lazy, markIf, reveal, Secret, Seq, type Val } from "./value.js";

const UNKNOWN_ORDER = new Unknown("the order of a set depends on values that are not known yet");

export function attributeOf(source: Val, name: string): Val {
  if (source instanceof Secret) return markIf(true, attributeOf(source.value, name));
  if (source instanceof Unknown) return stepInto(source, name);
  const found = memberOf(source, name);
  return found === undefined ? fault(`there is no attribute ${name}`) : found;
}

export function memberOf(source: Val, key: string): Val | undefined {
  if (source instanceof Dict) return source.byKey.get(key);
  if (source instanceof Lazy) return source.get(key);
  return fault(source === null ? "null has no attributes" : "only a map or object has attributes");
}

export function elementOf(source: Val, key: Val): Val {
  if (source instanceof Secret || key instanceof Secret) {
    // A symbol would spell the sensitive key out in its reason.
    const from = reveal(source);
    const hidden = key instanceof Secret && from instanceof Unknown;
    return markIf(true, hidden ? derivedFrom(from) : elementOf(from, reveal(key)));
  }
  if (source === null || key === null) fault("null cannot be indexed, or be an index");
  const unknownKey = firstUnknown(key);
  if (source instanceof Unknown)
    return unknownKey ? derivedFrom(source) : stepInto(source, isNum(key) ? integer(key) : text(key));
  if (source instanceof Seq && source.kind !== "set") return itemAt(source, integer(key));
  if (!(source instanceof Dict || source instanceof Lazy)) return fault("only a list or map can be indexed");
  const found = memberOf(source, text(key));
  return found === undefined ? fault("the map has no such key") : found;
}

export function itemAt(source: Seq, index: number): Val {
  const found = source.items[index];
  if (found === undefined) fault("the index is out of range");
  return source.shuffled ? gap(UNKNOWN_ORDER.reason) : found;
}

/** The keys and values that `for` and `dynamic` go through. */
export function pairsOf(source: Val): readonly (readonly [key: Val, value: Val])[] {
  if (!(source instanceof Seq)) return dictionary(source).entries;
  return source.items.map((item, at) => [source.kind === "set" ? item : source.shuffled ? UNKNOWN_ORDER : at, item]);
}
