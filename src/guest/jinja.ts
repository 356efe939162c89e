import { unknownText } from "./encodings.js";

const RENDERED = unknownText("a Jinja template fills it in at boot");

/** Keeps every line where it is. Expressions become holes; `templated` says that statements were left out. */
export function renderJinja(source: string): { text: string; templated: boolean } {
  const text = source
    .replace(/\{\{[^{}]*\}\}/g, RENDERED)
    .replace(/\{%[^%]*%\}|\{#[^#]*#\}/g, (statement) => statement.replace(/[^\n]/g, ""));
  return { text, templated: source.includes("{%") || text.includes("{{") };
}
