// Users' text as GitHub and GitLab Markdown.
import { plainLines, visible } from "./escape.js";

/** An underscore inside a word is left alone: it starts no emphasis, and Terraform names are full of them. */
const MARKUP = /[\\`*[\]<>|~&$#]|(?<![a-z0-9])_|_(?![a-z0-9])/gi;
const MENTION = /(?<![a-z0-9])@[a-z0-9][a-z0-9/-]*/gi;
/** What would open a list or a rule at the start of a list item. */
const BLOCK_START = /^(\d*)([-+]|(?<=\d)[.)](?= |$))/;

/** Running text, for anywhere but the very start of a line. */
export function prose(text: string): string {
  // No escape stops a mention from notifying someone; a code span does.
  return visible(text).trim().replace(MARKUP, "\\$&").replace(BLOCK_START, "$1\\$2").replace(MENTION, "`$&`");
}

function fenceFor(text: string, shortest: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return "`".repeat(Math.max(shortest, longest + 1));
}

/** A code span, outside tables. */
export function code(text: string): string {
  const shown = visible(text);
  const fence = fenceFor(shown, 1);
  const padding = fence.length > 1 ? " " : "";
  return fence + padding + shown + padding + fence;
}

export function codeBlock(text: string, language = "text"): string {
  const fence = fenceFor(text, 3);
  return `${fence}${language}\n${plainLines(text)}\n${fence}`;
}
