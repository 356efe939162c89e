// A hole is an unknown value written into a string, so that the text around it can still be parsed as
// YAML, JSON, a URL or shell. It is spelt in Unicode noncharacters, which are inert in all of those and
// survive case changes, and it carries its own reason and reference.
import { formatReference, type Reference, Unknown } from "./value.js";

const OPEN = "\uFDD0";
const CLOSE = "\uFDD1";
const FIRST_NIBBLE = 0xfde0;
const HOLE = /\uFDD0[\uFDE0-\uFDEF]*\uFDD1/g;

export function hole({ reason, reference }: Unknown): string {
  const bytes = Buffer.from(JSON.stringify(reference ? [reference.address, reference.path] : reason));
  const spelt = Buffer.allocUnsafe(bytes.length * 4).fill(FIRST_NIBBLE >> 8);
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at] ?? 0;
    spelt[at * 4] = FIRST_NIBBLE + (byte >> 4);
    spelt[at * 4 + 2] = FIRST_NIBBLE + (byte & 15);
  }
  return OPEN + spelt.toString("utf16le") + CLOSE;
}

function read(spelt: string): Unknown {
  const bytes = Buffer.allocUnsafe((spelt.length - 2) >> 1);
  for (let at = 0; at < bytes.length; at++)
    bytes[at] = ((spelt.charCodeAt(at * 2 + 1) & 15) << 4) | (spelt.charCodeAt(at * 2 + 2) & 15);
  try {
    const content: unknown = JSON.parse(bytes.toString());
    if (typeof content === "string") return new Unknown(content);
    const [address, path] = content as [string, Reference["path"]];
    return symbol({ address, path });
  } catch {
    return new Unknown("the text holds Unicode noncharacters");
  }
}

export function symbol(reference: Reference): Unknown {
  return new Unknown(`${formatReference(reference)} is known only after apply`, reference);
}

export function hasHole(text: string): boolean {
  return text.includes(OPEN);
}

export function holesIn(text: string): Unknown[] {
  return (text.match(HOLE) ?? []).map(read);
}

/** The unknown value, when the text is one hole and nothing else. */
export function asHole(text: string): Unknown | undefined {
  return text.startsWith(OPEN) && text.indexOf(CLOSE) === text.length - 1 ? read(text) : undefined;
}

/** The known text around the holes: one more piece than there are holes. */
export function splitAtHoles(text: string): string[] {
  return text.split(HOLE);
}

export function showHoles(text: string): string {
  if (!hasHole(text)) return text;
  return text.replace(HOLE, (spelt) => {
    const { reference } = read(spelt);
    return reference ? `\${${formatReference(reference)}}` : "(unknown)";
  });
}
