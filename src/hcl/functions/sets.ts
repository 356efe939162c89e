// Functions that compare elements with one another.
import { Unknown } from "../../model/value.js";
import { memoize } from "../../support/collections.js";
import { convert } from "../values/convert.js";
import { equals } from "../values/equality.js";
import { fault, gap } from "../values/failures.js";
import { known, sequence } from "../values/read.js";
import { fingerprint, makeSet, withoutRepeats } from "../values/sets.js";
import { everyUnknown, isIdentifier } from "../values/symbols.js";
import { typeOf, unify } from "../values/types.js";
import {
  checkSize,
  firstUnknown,
  holdsSecret,
  markIf,
  reveal,
  Seq,
  type Type,
  tuple,
  type Val,
} from "../values/value.js";
import { anything, type Builtins, type CallContext, fixed, variadic } from "./define.js";
import { list } from "./lists.js";

/** A row takes several times the memory of a plain element. */
const ROW_WEIGHT = 4;

/** For a list that is searched once for each instance. */
const firstPositions = memoize(({ items }: Seq) => {
  const positions = new Map<Val, number>();
  for (const [at, item] of items.entries()) if (!positions.has(reveal(item))) positions.set(reveal(item), at);
  return positions;
});

/** The first certain match or -1, and the first comparison before it that could not be decided. */
function search(source: Seq, wanted: Val, { runtime }: CallContext): { position: number; doubt?: Unknown } {
  if (typeof wanted !== "object" && !firstUnknown(wanted) && source.pending === undefined)
    return { position: firstPositions(source).get(wanted) ?? -1 };
  runtime.budget.spend(source.size);
  const answers = source.items.map((item) => equals(item, wanted));
  const position = answers.indexOf(true);
  return {
    position,
    doubt: answers.slice(0, position < 0 ? undefined : position).find((answer) => answer instanceof Unknown),
  };
}

function contains(source: Seq, wanted: Val, context: CallContext): Val {
  if (wanted === null) fault("null cannot be searched for");
  const { position, doubt } = search(source, wanted, context);
  return markIf(holdsSecret(source), position >= 0 || (doubt ?? false));
}

function index(source: Seq, wanted: Val, context: CallContext): Val {
  if (source.kind === "set") fault("a set has no order");
  const { position, doubt } = search(source, wanted, context);
  if (doubt) gap(doubt.reason);
  return position < 0 ? fault("the element is not in the list") : markIf(holdsSecret(source), position);
}

function distinct(source: Seq): Val {
  const items = withoutRepeats(source.items);
  const mayShrink = items.length > 1 && !everyUnknown(source, isIdentifier);
  return new Seq("list", items, source.element, source.shuffled || mayShrink);
}

function elementTypeOf(source: Seq): Type {
  const type = typeOf(list(source));
  return typeof type === "object" && type.kind === "list" ? type.element : "any";
}

function commonElement(sources: readonly Seq[]): Type {
  return unify(sources.map(elementTypeOf)) ?? fault("the elements must have the same type");
}

function combine(sources: readonly Seq[], keeps: (presence: boolean[]) => boolean): Val {
  const element = commonElement(sources.map(known));
  const [first = [], ...others] = sources.map(({ items }) => items.map((item) => convert(item, element)));
  const sets = others.map((items) => new Set(items.map(fingerprint)));
  return makeSet(
    first.filter((item) => keeps(sets.map((set) => set.has(fingerprint(item))))),
    element,
  );
}

function union(sources: readonly Seq[]): Val {
  const element = commonElement(sources);
  return makeSet(
    sources.flatMap(({ items }) => items.map((item) => convert(item, element))),
    element,
  );
}

function product(sources: readonly Seq[]): Val {
  if (sources.length < 2) fault("at least two collections are required");
  const factors = sources.map((source) => list(source).items);
  const count = factors.some(({ length }) => length === 0)
    ? 0
    : factors.reduce((total, { length }) => total * length, 1);
  checkSize(count * (factors.length + 1) * ROW_WEIGHT);
  const rows = factors
    .reduce<Val[][]>(
      (partial, items) => partial.flatMap((row) => items.map((item) => [...row, item])),
      count ? [[]] : [],
    )
    .map(tuple);
  return sources.some(({ kind }) => kind === "set") ? makeSet(rows, "any") : new Seq("list", rows);
}

function matchkeys(values: Seq, keys: Seq, wanted: Seq): Val {
  if (values.items.length !== keys.items.length) fault("the keys and values differ in number");
  const element = commonElement([known(keys), known(wanted)]);
  const identity = (key: Val) => fingerprint(convert(key, element));
  const set = new Set(wanted.items.map(identity));
  return values.with(values.items.filter((_, at) => set.has(identity(keys.items[at] ?? null))));
}

export const setFunctions: Builtins = {
  contains: fixed([sequence, anything], contains, "selection"),
  index: fixed([sequence, anything], index, "selection"),
  distinct: fixed([anything], (value) => (value instanceof Unknown ? value : distinct(list(value)))),
  matchkeys: fixed([list, list, list], matchkeys),
  setintersection: variadic([sequence], sequence, (first, others) =>
    combine([first, ...others], (found) => found.every(Boolean)),
  ),
  setsubtract: fixed([sequence, sequence], (a, b) => combine([a, b], ([found]) => !found)),
  setunion: variadic([sequence], sequence, (first, others) => union([first, ...others])),
  setproduct: variadic([], sequence, product),
};
