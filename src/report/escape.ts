// Names come from plans and pull requests, and any format may end up on a terminal or in a CI log.

/** Characters that move the cursor, reorder text or cannot be seen. A tab is harmless. */
const HIDDEN = /[^\P{Cc}\t]|[\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\p{Noncharacter_Code_Point}]/gu;
/** GitHub Actions and Azure Pipelines obey these anywhere in a line. */
const LOG_COMMAND = /(##(?:vso)?)\[/gi;
const ORDINARY = /^[ !"$-~]*$/;

function codeUnits(character: string): string {
  return character.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

function spellOut(character: string): string {
  return character === "\n" ? "\\n" : character === "\r" ? "\\r" : codeUnits(character);
}

/** One line with nothing hidden in it. For a line that it may start, use `plain`. */
export function visible(text: string): string {
  return ORDINARY.test(text) ? text : text.replace(HIDDEN, spellOut).replace(LOG_COMMAND, "$1\\[");
}

/** One line that a terminal or a CI log shows and does not obey. */
export function plain(text: string): string {
  const line = visible(text);
  // Actions reads `::` as a command even after indentation.
  return line.trimStart().startsWith("::") ? line.replace("::", "\\::") : line;
}

export function linesOf(text: string): string[] {
  return text.trimEnd().split(/\r?\n/);
}

/** As `plain`, for text whose line breaks are meant. */
export function plainLines(text: string): string {
  return text.split(/\r?\n/).map(plain).join("\n");
}

/** Indented JSON that parses to the same value, with escapes in place of anything that a log would obey. */
export function toJson(value: unknown): string {
  const text = JSON.stringify(value, null, 2)
    .replace(/[\u007f-\uffff]+/g, (run) => run.replace(HIDDEN, codeUnits))
    .replace(LOG_COMMAND, "$1\\u005b");
  return `${text}\n`;
}

const XML_ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

/** For element text and attribute values. XML 1.0 cannot hold most control characters, even as references. */
export function xml(text: string): string {
  return plainLines(text).replace(/[&<>"]/g, (character) => XML_ENTITIES[character] ?? character);
}

/** Cuts to `limit` characters, never through a surrogate pair. */
export function clip(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}
