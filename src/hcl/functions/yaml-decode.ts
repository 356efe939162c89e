// The yaml package finds the structure. What a plain scalar means follows OpenTofu, which is neither YAML 1.1 nor 1.2.
import type { Node, Scalar, YAMLMap } from "yaml";
import { fault, gap } from "../values/failures.js";
import { fromRatio, parseNumber } from "../values/number.js";
import { text } from "../values/read.js";
import { Dict, object, settle, tuple, type Val } from "../values/value.js";
import { yamlLibrary } from "./libraries.js";

const STANDARD_TAG = "tag:yaml.org,2002:";
const WORDS = new Map<string, Val>([
  ..."y Y yes Yes YES true True TRUE on On ON".split(" ").map((word) => [word, true] as const),
  ..."n N no No NO false False FALSE off Off OFF".split(" ").map((word) => [word, false] as const),
  ...["", "~", "null", "Null", "NULL"].map((word) => [word, null] as const),
]);
const DECIMAL = /^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:[eE][-+]?\d+)?$/;
const DATE = /^\d{4}-\d\d?-\d\d?(?:$|[Tt ]\d)/;

export function decodeYaml(source: string): Val {
  const documents = yamlLibrary().parseAllDocuments(source, {
    schema: "failsafe",
    uniqueKeys: false,
    prettyErrors: false,
  });
  const [document] = documents;
  // The two parsers disagree at the edges of the syntax, so our refusal does not prove OpenTofu's.
  if (documents.some(({ errors }) => errors.length > 0)) gap("yamldecode is given text that tfcheck cannot parse");
  if (documents.length > 1) fault("there is more than one YAML document");
  return document ? new Decoder().value(document.contents) : fault("there is no YAML document");
}

class Decoder {
  private readonly anchors = new Map<string, Val | undefined>();

  value(node: unknown): Val {
    const { isAlias, isNode } = yamlLibrary();
    if (!isNode(node)) return null;
    if (isAlias(node)) {
      const value = this.anchors.get(node.source);
      return value === undefined ? fault("an alias names no finished anchor") : value;
    }
    if (node.anchor) this.anchors.set(node.anchor, undefined);
    const value = this.content(node);
    if (node.anchor) this.anchors.set(node.anchor, value);
    return value;
  }

  private content(node: Node): Val {
    const { isMap, isScalar, isSeq } = yamlLibrary();
    if (isScalar(node)) return scalar(node);
    if (node.tag && !node.tag.startsWith(STANDARD_TAG)) fault("the YAML has an unsupported tag");
    if (isSeq(node)) return tuple(node.items.map((item) => this.value(item)));
    return isMap(node) ? this.mapping(node) : null;
  }

  private mapping({ items }: YAMLMap): Val {
    const entries: (readonly [string, Val])[] = [];
    for (const pair of items) {
      const [key, value] = [this.value(pair.key), this.value(pair.value)];
      const merges = key === "<<" && yamlLibrary().isScalar(pair.key) && pair.key.type === "PLAIN";
      if (!merges) entries.push([text(key), value]);
      else if (value instanceof Dict) for (const entry of value.byKey) entries.push(entry);
      else gap("yamldecode merges something other than one mapping");
    }
    return object(entries);
  }
}

function scalar({ source = "", tag, type }: Scalar): Val {
  if (tag === `${STANDARD_TAG}str`) return settle(source);
  if (tag)
    return tag.startsWith(STANDARD_TAG)
      ? gap("yamldecode meets a tagged value")
      : fault("the YAML has an unsupported tag");
  return type === "PLAIN" ? plain(source) : settle(source);
}

function plain(source: string): Val {
  const word = WORDS.get(source);
  if (word !== undefined) return word;
  if (/^(?:0o[0-7]+|0x[\da-fA-F]+)$/.test(source)) return fromRatio(BigInt(source));
  if (DECIMAL.test(source)) return parseNumber(source) ?? source;
  if (/^\d{4}-\d\d-\d\d$/.test(source) && new Date(source).toJSON()?.startsWith(source)) return `${source}T00:00:00Z`;
  if (/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/.test(source)) return source;
  if (DATE.test(source) || /^[-+]?\.(?:inf|nan)$/i.test(source)) gap("yamldecode meets an unusual time or number");
  return settle(source);
}
