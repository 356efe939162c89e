/** JSON in which nothing can move a terminal's cursor, end a comment line or start a CI log command. */
export function inertJson(value: unknown, indent?: number): string {
  const escapeUnit = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value, null, indent).replace(/(?!\n)[\p{C}\p{Zl}\p{Zp}]|#(?=#\[)/gu, (character) =>
    character.split("").map(escapeUnit).join(""),
  );
}

/** A name or path from an image, quoted if it is at all unusual. */
export function showName(name: string): string {
  return /^[\p{L}\p{N}_./@$+-]+$/u.test(name) ? name : inertJson(name);
}

/** Quotes any text for bash, on one line. */
export function shellWord(text: string): string {
  if (/^[\w./-]+$/.test(text)) return text;
  if (!/[\p{C}\p{Zl}\p{Zp}#]/u.test(text)) return `'${text.replaceAll("'", "'\\''")}'`;
  return `$'${[...Buffer.from(text)].map((byte) => `\\x${byte.toString(16).padStart(2, "0")}`).join("")}'`;
}
