import type { Report } from "../model/report.js";
import { InputError } from "../support/errors.js";
import type { FormatOptions } from "./context.js";
import { github } from "./github.js";
import { gitlab } from "./gitlab.js";
import { json } from "./json.js";
import { junit } from "./junit.js";
import { markdown } from "./markdown.js";
import { sarif } from "./sarif.js";
import { text } from "./text.js";

export const FORMATS = ["text", "json", "github", "markdown", "sarif", "junit", "gitlab"] as const;
export type Format = (typeof FORMATS)[number];

const WRITERS = { text, json, github, markdown, sarif, junit, gitlab };

export function formatNamed(name: string): Format {
  const format = FORMATS.find((candidate) => candidate === name);
  if (!format) throw new InputError(`"${name}" is not a format; the formats are ${FORMATS.join(", ")}`);
  return format;
}

export function formatReport(report: Report, format: Format, options: FormatOptions = {}): string {
  return WRITERS[formatNamed(format)](report, options);
}
