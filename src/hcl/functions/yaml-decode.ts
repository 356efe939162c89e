// js-yaml finds the structure. What a plain scalar means follows OpenTofu, which is neither YAML 1.1 nor 1.2.
import type { Event, ScalarEvent } from "js-yaml";
import { MAX_NESTING } from "../limits.js";
import { fault, gap, overLimit } from "../values/failures.js";
import { fromRatio, parseNumber } from "../values/number.js";
import { text } from "../values/read.js";
import { Dict, object, settle, tuple, type Val } from "../values/value.js";
import { yamlLibrary } from "./libraries.js";

const WORDS = new Map<string, Val>([
  ..."y Y yes Yes YES true True TRUE on On ON".split(" ").map((word) => [word, true] as const),
  ..."n N no No NO false False FALSE off Off OFF".split(" ").map((word) => [word, false] as const),
  ...["", "~", "null", "Null", "NULL"].map((word) => [word, null] as const),
]);
const DECIMAL = /^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:[eE][-+]?\d+)?$/;
const DATE = /^\d{4}-\d\d?-\d\d?(?:$|[Tt ]\d)/;

export function decodeYaml(source: string): Val {
  const { EVENT_ID, parseEvents, YAMLException } = yamlLibrary();
  let events: Event[];
  try {
    events = parseEvents(source, { maxDepth: MAX_NESTING });
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    if (error.reason.startsWith("nesting")) overLimit("the YAML's nesting", MAX_NESTING);
    // The two parsers disagree at the edges of the syntax, so our refusal does not prove OpenTofu's.
    return gap("yamldecode is given text that tfcheck cannot parse");
  }
  const documents = events.filter(({ type }) => type === EVENT_ID.DOCUMENT).length;
  if (documents !== 1) fault(documents === 0 ? "there is no YAML document" : "there is more than one YAML document");
  return new Decoder(source, events).value();
}

class Decoder {
  private readonly anchors = new Map<string, Val | undefined>();
  private next = 1;

  constructor(
    private readonly source: string,
    private readonly events: readonly Event[],
  ) {}

  value(): Val {
    const { EVENT_ID } = yamlLibrary();
    const event = this.events[this.next++];
    if (!event || event.type === EVENT_ID.POP || event.type === EVENT_ID.DOCUMENT) return null;
    const anchor = this.slice(event.anchorStart, event.anchorEnd);
    if (event.type === EVENT_ID.ALIAS) {
      const value = this.anchors.get(anchor);
      return value === undefined ? fault("an alias names no finished anchor") : value;
    }
    const tag = this.slice(event.tagStart, event.tagEnd);
    if (tag && !tag.startsWith("!!")) fault("the YAML has an unsupported tag");
    this.anchors.set(anchor, undefined);
    const collection = () => (event.type === EVENT_ID.SEQUENCE ? this.sequence() : this.mapping());
    const value = event.type === EVENT_ID.SCALAR ? this.scalar(event, tag) : collection();
    this.anchors.set(anchor, value);
    return value;
  }

  private slice(start: number, end: number): string {
    return start < 0 ? "" : this.source.slice(start, end);
  }

  /** Steps past the end of a collection, if that comes next. */
  private closes(): boolean {
    const isEnd = this.events[this.next]?.type === yamlLibrary().EVENT_ID.POP;
    if (isEnd) this.next++;
    return isEnd;
  }

  private sequence(): Val {
    const items: Val[] = [];
    while (!this.closes()) items.push(this.value());
    return tuple(items);
  }

  private mapping(): Val {
    const entries: (readonly [string, Val])[] = [];
    while (!this.closes()) {
      const unquoted = isPlain(this.events[this.next]);
      const [key, value] = [this.value(), this.value()];
      if (key !== "<<" || !unquoted) entries.push([text(key), value]);
      else if (value instanceof Dict) for (const entry of value.byKey) entries.push(entry);
      else gap("yamldecode merges something other than one mapping");
    }
    return object(entries);
  }

  private scalar(event: ScalarEvent, tag: string): Val {
    if (tag && tag !== "!!str") gap("yamldecode meets a tagged value");
    const written = event.valueStart < 0 ? "" : yamlLibrary().getScalarValue(this.source, event);
    return !tag && isPlain(event) ? plain(written) : settle(written);
  }
}

function isPlain(event: Event | undefined): boolean {
  const { EVENT_ID, SCALAR_STYLE } = yamlLibrary();
  return event?.type === EVENT_ID.SCALAR && event.style === SCALAR_STYLE.PLAIN;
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
