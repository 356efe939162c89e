const CODES = { bold: "1", dim: "2", red: "1;31", green: "32", yellow: "1;33", cyan: "36" } as const;

export type Style = keyof typeof CODES;
export type Paint = (style: Style, text: string) => string;

export function painter(enabled = false): Paint {
  return enabled ? (style, text) => `\u001b[${CODES[style]}m${text}\u001b[0m` : (_style, text) => text;
}

export const SEVERITY_STYLES = { error: "red", warning: "yellow", note: "cyan" } as const;
