import { Unknown } from "../../model/value.js";
import { remember } from "../../support/collections.js";
import { fault } from "./failures.js";
import { dictionary, flag, number, sequence, textWithHoles } from "./read.js";
import { makeSet } from "./sets.js";
import { derivedFrom } from "./symbols.js";
import { holdsAny, typeOf, unify } from "./types.js";
import { Dict, firstUnknown, Lazy, markIf, object, Secret, Seq, type Type, tuple, type Val } from "./value.js";

type Structured = Exclude<Type, string>;

/** So that a value passed to many instances of a module is converted once, and stays shared. */
const converted = new WeakMap<Structured, WeakMap<object, Val>>();

/** Also fills in `optional()` defaults. */
export function convert(value: Val, type: Type): Val {
  if (value === null || type === "any" || value instanceof Unknown) return value;
  if (value instanceof Secret) return markIf(true, convert(value.value, type));
  if (type === "string") return textWithHoles(value);
  if (typeof type === "string") {
    const unknown = typeof value === "string" && firstUnknown(value);
    return unknown ? derivedFrom(unknown) : type === "number" ? number(value) : flag(value);
  }
  if (typeof value !== "object") return fault(`a ${type.kind} is required`);
  const cache = remember(converted, type, () => new WeakMap<object, Val>());
  return remember(cache, value, () => convertStructure(value, type));
}

function convertStructure(value: Val, type: Structured): Val {
  switch (type.kind) {
    case "list":
    case "set": {
      const source = sequence(value);
      const { items, element } = convertAll(source.items, type.element, source.element);
      return type.kind === "set" ? makeSet(items, element) : new Seq("list", items, element, source.shuffled);
    }
    case "map": {
      const source = dictionary(value);
      const values = source.entries.map(([, item]) => item);
      const { items, element } = convertAll(values, type.element, source.element);
      return new Dict("map", new Map(source.entries.map(([key], at) => [key, items[at] ?? null])), element);
    }
    case "tuple": {
      const { items } = sequence(value);
      if (items.length !== type.elements.length) fault(`a tuple of ${type.elements.length} elements is required`);
      return tuple(type.elements.map((element, at) => convert(items[at] ?? null, element)));
    }
    case "object":
      return convertObject(value instanceof Lazy ? value : dictionary(value).byKey, type);
  }
}

function convertObject(source: Pick<Lazy, "get">, { attributes, defaults }: Structured & { kind: "object" }): Dict {
  return object(
    [...attributes].map(([name, type]) => {
      const given = source.get(name);
      if (given === undefined && !defaults?.has(name)) fault(`the attribute ${name} is required`);
      return [name, convert(given ?? defaults?.get(name) ?? null, type)];
    }),
  );
}

/** Converts the members of a collection, which must end up with one type even where `wanted` leaves it open. */
function convertAll(given: readonly Val[], wanted: Type, held: Type = "any"): { items: Val[]; element: Type } {
  const items = given.map((item) => convert(item, wanted));
  if (!holdsAny(wanted)) return { items, element: wanted };
  if (items.length === 0) return { items, element: wanted === "any" ? held : wanted };
  const element = unify(items.map(typeOf)) ?? fault("all elements must have the same type");
  return { items: items.map((item) => convert(item, element)), element };
}
