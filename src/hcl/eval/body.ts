import type { Place } from "../../model/site.js";
import { isList, isMap, type Marked, type Path, Sensitive, Unknown } from "../../model/value.js";
import { memoize, own } from "../../support/collections.js";
import type { Body } from "../source.js";
import { traversalOf } from "../syntax/references.js";
import { type Attribute, type Block, type Expr, unwrapped } from "../syntax/tree.js";
import { BlockInstance, namesIn } from "./block.js";
import { originsOf } from "./origins.js";
import type { Scope } from "./scope.js";

const META_ARGUMENTS = new Set([
  "count",
  "for_each",
  "depends_on",
  "provider",
  "lifecycle",
  "provisioner",
  "connection",
]);

const argumentsOf = memoize((block: Block) => namesIn(block).filter((name) => !META_ARGUMENTS.has(name)));

/** Where a path leads: a block, or an attribute with the steps that go on into its value. */
interface Destination {
  readonly written: Block | Attribute;
  readonly within?: { readonly attribute: Attribute; readonly owner: BlockInstance; readonly rest: Path };
}

export class ResourceBody implements Body {
  private readonly instance: BlockInstance;

  constructor(block: Block, scope: Scope) {
    this.instance = new BlockInstance(block, scope);
  }

  get names(): readonly string[] {
    return argumentsOf(this.instance.block);
  }

  value(name: string): Marked | undefined {
    return META_ARGUMENTS.has(name) ? undefined : this.instance.value(name);
  }

  ignoresChanges(name: string): boolean {
    const { block, scope } = this.instance;
    const written = block.blocks.find(({ type }) => type === "lifecycle")?.attributes.get("ignore_changes");
    if (!written) return false;
    const rootOf = (item: Expr) => traversalOf(scope.runtime.parser.unquoted(item))?.[0];
    const list = unwrapped(written.expr());
    return list.kind === "tuple" ? list.items.some((item) => rootOf(item) === name) : rootOf(list) === "all";
  }

  place(path: Path): Place {
    const { written } = follow(this.instance, path);
    return written.file.place(written);
  }

  origins(path: Path): readonly Place[] {
    const { within } = follow(this.instance, path);
    if (!within) return [];
    const { attribute, owner, rest } = within;
    return originsOf(attribute, owner.scope, rest, valueAt(owner.value(attribute.name), rest));
  }
}

function follow(owner: BlockInstance, [name, ...rest]: Path): Destination {
  if (typeof name !== "string") return { written: owner.header };
  const attribute = owner.block.attributes.get(name);
  if (attribute) {
    // In JSON syntax, a lone nested block is written as an object.
    const isLoneBlock = rest[0] === 0 && attribute.file.isJson && attribute.expr().kind === "object";
    return { written: attribute, within: { attribute, owner, rest: isLoneBlock ? rest.slice(1) : rest } };
  }
  const [index, ...inner] = rest;
  const nested = typeof index === "number" ? owner.nested(name) : [];
  const chosen = nested instanceof Unknown ? undefined : nested[Number(index)];
  return chosen ? follow(chosen, inner) : { written: owner.written(name) ?? owner.header };
}

function valueAt(value: Marked | undefined, path: Path): Marked | undefined {
  if (value instanceof Sensitive) return valueAt(value.value, path);
  const [step, ...rest] = path;
  if (step === undefined) return value;
  return valueAt(isList(value) ? value[Number(step)] : isMap(value) ? own(value, String(step)) : undefined, rest);
}
