// The values that must never be printed, and a way to find them in text.
import { splitAtHoles } from "../model/holes.js";
import { Sensitive, Unknown } from "../model/value.js";
import { remember } from "../support/collections.js";

export const MASK = "(sensitive)";

const PREFIX = 3;
/** Shorter secrets are masked only as whole words, or "root" would be masked inside "chroot". */
const MASKED_ANYWHERE = 6;
const SEPARATORS = /[\s/:@?&=,#"'[\]{}]+/;
const PUBLIC_WORDS = new Set([
  "http",
  "https",
  "git+http",
  "git+https",
  "git+ssh",
  "true",
  "false",
  "null",
  "name",
  "type",
]);

const isWordCharacter = (character: string | undefined) => character !== undefined && /[\p{L}\p{N}]/u.test(character);

/** Lower case that keeps every character's offset. */
const fold = (text: string) => text.replace(/[A-Z]+/g, (upper) => upper.toLowerCase());

export class Secrets {
  readonly #pending: { value: unknown; derived: boolean }[] = [];
  readonly #seen = new Set<string>();
  readonly #forms = new Set<string>();
  /** For the first characters of a form, the lengths to try, so that thousands of secrets cost no more than one. */
  readonly #lengths = new Map<string, Set<number>>();

  /** A `derived` value may be public text around another secret, such as a URL with a sensitive password. */
  add(value: unknown, derived: boolean): void {
    this.#pending.push({ value, derived });
  }

  mask(text: string): string {
    this.#settle();
    const spans = this.#spans(text);
    let masked = "";
    let from = 0;
    for (const [start, end] of spans) {
      if (start >= from) masked += text.slice(from, start) + MASK;
      from = Math.max(from, end);
    }
    return masked + text.slice(from);
  }

  /** Most runs print nothing that needs it, so the work waits until the first text is masked. */
  #settle(): void {
    if (this.#pending.length === 0) return;
    const pending = this.#pending.splice(0).sort((a, b) => Number(a.derived) - Number(b.derived));
    for (const { value, derived } of pending)
      for (const text of textsIn(value)) if (!this.#seen.has(text)) this.#learn(text, derived);
  }

  #learn(text: string, derived: boolean): void {
    this.#seen.add(text);
    const wrapsAnother = derived && this.#spans(text).length > 0;
    if (wrapsAnother) return;
    const base64 = Buffer.from(text).toString("base64").replace(/=+$/, "");
    const encodings = [
      JSON.stringify(text).slice(1, -1),
      percentEncoded(text),
      text.length < MASKED_ANYWHERE ? "" : base64,
    ];
    for (const form of [text, text.trim(), ...encodings, ...partsOf(text)]) {
      if (form.length < PREFIX || PUBLIC_WORDS.has(fold(form))) continue;
      this.#forms.add(fold(form));
      remember(this.#lengths, fold(form.slice(0, PREFIX)), () => new Set<number>()).add(form.length);
    }
  }

  #spans(text: string): [number, number][] {
    const spans: [number, number][] = [];
    if (this.#forms.size === 0) return spans;
    const folded = fold(text);
    for (let start = 0; start + PREFIX <= text.length; start++) {
      let longest = 0;
      for (const length of this.#lengths.get(folded.slice(start, start + PREFIX)) ?? []) {
        const end = start + length;
        if (length <= longest || end > text.length || !this.#forms.has(folded.slice(start, end))) continue;
        if (length >= MASKED_ANYWHERE || !(isWordCharacter(text[start - 1]) || isWordCharacter(text[end])))
          longest = length;
      }
      if (longest > 0) spans.push([start, start + longest]);
    }
    return spans;
  }
}

function textsIn(value: unknown): string[] {
  if (value instanceof Sensitive) return textsIn(value.value);
  if (typeof value === "string") return splitAtHoles(value);
  if (typeof value === "number") return [String(value)];
  return typeof value !== "object" || value === null || value instanceof Unknown
    ? []
    : Object.values(value).flatMap(textsIn);
}

/** What a rule might print of a secret that it has parsed: a document's lines, or a URL's host and path. */
function partsOf(text: string): string[] {
  if (text.trim().includes("\n"))
    return text
      .split("\n")
      .map((line) => line.trim())
      .filter((line) => line.length >= 16);
  return /[/:@,=]/.test(text) ? text.split(SEPARATORS).filter((part) => part.length > PREFIX) : [];
}

function percentEncoded(text: string): string {
  try {
    return encodeURIComponent(text);
  } catch {
    return "";
  }
}
