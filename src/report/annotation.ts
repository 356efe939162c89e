import { clip, plainLines, visible } from "./escape.js";

const MAX_MESSAGE_LENGTH = 4096;

export type Properties = Readonly<Record<string, string | number>>;

/** One GitHub Actions workflow command, on one line. */
export function annotation(level: "error" | "warning" | "notice", properties: Properties, message: string): string {
  const pairs = Object.entries(properties).map(
    ([name, value]) => `${name}=${visible(String(value)).replace(/[%:,]/g, encodeURIComponent)}`,
  );
  const data = clip(plainLines(message), MAX_MESSAGE_LENGTH).replace(/[%\n]/g, encodeURIComponent);
  return `::${level} ${pairs.join(",")}::${data}\n`;
}
