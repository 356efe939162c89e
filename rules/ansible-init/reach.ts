// How far the root variables ansible_init_collections and ansible_init_playbooks reach.
import {
  type Entry,
  identityOf,
  isCollectionName,
  LIST_NAMES,
  LISTS,
  type ListName,
  type Request,
  requestOf,
} from "../../src/guest/ansible-init/index.js";
import { hasHole } from "../../src/model/holes.js";
import type { Model } from "../../src/model/model.js";
import { Unknown } from "../../src/model/value.js";
import { memoize, remember } from "../../src/support/collections.js";
import { type Wanted, wantedOf } from "./wanted.js";

export interface Comparison {
  /** Entries and fields that provably did not arrive. */
  readonly lacking: readonly string[];
  readonly doubts: readonly string[];
}

const NOTHING: Comparison = { lacking: [], doubts: [] };
const NOUNS = { collections: "collection", playbooks: "playbook" };

/** The addresses of the instances that have keys for each list, and every distinct request. */
export const carriersOf = memoize(({ instances, settings }: Model) => {
  const known: Record<ListName, string[]> = { collections: [], playbooks: [] };
  const requests = new Set<Request>();
  let someUnknown = false;
  for (const { address, metadata } of instances) {
    if (!metadata) continue;
    if (metadata.entries instanceof Unknown) {
      someUnknown = true;
      continue;
    }
    const request = requestOf(metadata.entries, settings);
    requests.add(request);
    for (const list of LIST_NAMES)
      if (request[list].length > 0 || request.badKeys.some((bad) => bad.list === list)) known[list].push(address);
  }
  return { known, requests: [...requests], someUnknown };
});

/**
 * An instance that gets part of the variables must get all of them. One that gets nothing is at fault only when
 * they reach no instance, since they may be meant for others.
 */
export function compareWithVariable(request: Request, list: ListName, model: Model): Comparison {
  const deliveries = deliveriesTo(request, model);
  const { lacking, doubts } = deliveries[list];
  if (lacking.length === 0 || LIST_NAMES.some((name) => deliveries[name].reached === true)) return { lacking, doubts };
  const elsewhere = reachOf(model);
  if (elsewhere === false) return { lacking, doubts };
  if (elsewhere === true) return NOTHING;
  return {
    lacking: [],
    doubts: ["the ansible_init variables do not reach it, and may reach instances whose entries are not known"],
  };
}

interface Delivery extends Comparison {
  /** Whether any entry of the variable arrived. */
  readonly reached: boolean | "perhaps";
}

const reachOf = memoize((model: Model): Delivery["reached"] => {
  const { requests, someUnknown } = carriersOf(model);
  const reached = requests.flatMap((request) => LIST_NAMES.map((list) => deliveriesTo(request, model)[list].reached));
  return reached.includes(true) || ((someUnknown || reached.includes("perhaps")) && "perhaps");
});

const cacheOf = memoize((_: Model) => new Map<Request, Record<ListName, Delivery>>());

function deliveriesTo(request: Request, model: Model): Record<ListName, Delivery> {
  return remember(cacheOf(model), request, () => ({
    collections: deliveryOf(request, "collections", model),
    playbooks: deliveryOf(request, "playbooks", model),
  }));
}

function deliveryOf(request: Request, list: ListName, model: Model): Delivery {
  const variable = `variable ${LISTS[list].literal}`;
  const wanted = wantedOf(model)[list];
  const delivered: readonly Entry[] = request[list];
  if (wanted instanceof Unknown) {
    const reached = delivered.length > 0 && "perhaps";
    return { lacking: [], doubts: [`${variable} is not known: ${wanted.reason}`], reached };
  }
  if (wanted.length === 0) return { ...NOTHING, reached: false };
  if (request.badKeys.some((bad) => bad.list === list)) return { ...NOTHING, reached: true };
  if (request.unknownLists[list]) return { ...NOTHING, reached: "perhaps" };

  const lacking: string[] = [];
  const doubts: string[] = [];
  let reached: Delivery["reached"] = false;
  const names = new Set(wanted.flatMap(({ aliases }) => aliases));
  const nameless = delivered.filter((candidate) => !isIdentifiable(identitiesOf(candidate)));
  for (const entry of wanted) {
    const label = `${NOUNS[list]} ${entry.label}`;
    const copies = delivered.filter((candidate) => isCopy(candidate, entry, names));
    if (copies.length > 0) {
      reached = true;
      lacking.push(...droppedFields(entry, [...copies, ...nameless]).map((field) => `the ${field} of ${label}`));
    } else if (nameless.length > 0 || (delivered.length > 0 && !isIdentifiable(entry.aliases))) {
      reached ||= "perhaps";
      doubts.push(`whether ${label} of ${variable} is among the entries depends on a name that is not known`);
    } else lacking.push(label);
  }
  return { lacking, doubts, reached };
}

const isIdentifiable = (texts: readonly string[]) => texts.length > 0 && !texts.some(hasHole);

const identitiesOf = memoize(({ fields }: Entry) =>
  [fields.name, fields.source].flatMap((text) => (text ? [identityOf(text)] : [])),
);

/** A module may build on a name, putting a namespace or a server before it. */
function isCopy(candidate: Entry, { aliases }: Wanted, wantedNames: ReadonlySet<string>): boolean {
  const texts = identitiesOf(candidate);
  if (aliases.length === 0) return texts.length === 0;
  const buildsOn = (text: string, alias: string) =>
    !wantedNames.has(text) && text.endsWith(alias) && /[./:]/.test(text.at(-alias.length - 1) ?? "");
  return texts.some((text) => aliases.some((alias) => text === alias || buildsOn(text, alias)));
}

const DEFAULT_VALUE = /^(?:post|\*|https:\/\/galaxy\.ansible\.com(?:\/api)?\/?)$/;

/** Fields without which the entry still works, but differently. Other rules report those that break it. */
function droppedFields({ fields }: Wanted, copies: readonly Entry[]): string[] {
  return (["source", "version", "stage"] as const).filter((field) => {
    const value = fields[field];
    if (!value || hasHole(value) || DEFAULT_VALUE.test(value)) return false;
    return copies.every(
      (copy) => copy.fields[field] === undefined && (field === "source" ? isFromGalaxy(copy) : !mayEmbed(copy, value)),
    );
  });
}

function isFromGalaxy({ fields: { name = "", type = "galaxy" } }: Entry): boolean {
  return type === "galaxy" && isCollectionName(name);
}

function mayEmbed({ list, fields }: Entry, version: string): boolean {
  return (
    list === "collections" &&
    [fields.name, fields.source].some((text) => text && (text.includes(version) || hasHole(text)))
  );
}
