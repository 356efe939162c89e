import type { Report } from "../model/report.js";
import { count } from "../support/words.js";
import { type Paint, painter, SEVERITY_STYLES } from "./colour.js";
import type { FormatOptions } from "./context.js";
import { affected, type Block, digest, type Gap, nameMachines } from "./digest.js";
import { clip, plain, visible } from "./escape.js";
import { splitFix } from "./fix.js";

const MAX_SOURCE_WIDTH = 200;
const UNCHECKED_SHOWN = 20;

export function text(report: Report, options: FormatOptions): string {
  const { blocks, unchecked, failures, notices, summary } = digest(report, options);
  const paint = painter(options.colour);
  const isBrief = (block: Block) => block.severity === "note" && !options.verbose;
  const shown = options.verbose ? unchecked : unchecked.slice(0, UNCHECKED_SHOWN);
  const hidden = unchecked.length - shown.length;
  const paragraphs = [
    ...blocks.filter((block) => !isBrief(block)).map((block) => fullBlock(block, options, paint)),
    blocks.filter(isBrief).flatMap((block) => briefBlock(block, options, paint)),
    [
      ...shown.flatMap((gap) => gapLines(paint("bold", "unchecked:"), gap, options, paint)),
      ...(hidden > 0 ? [`${paint("bold", "unchecked:")} ${count(hidden, "more reason")}, which --verbose lists`] : []),
    ],
    notices.map((notice) => `${paint("bold", "notice:")} ${visible(notice)}`),
    failures.flatMap((gap) => gapLines(paint("red", "rule crashed:"), gap, options, paint)),
    [paint("bold", visible(summary))],
  ];
  return `${paragraphs.flatMap((lines) => (lines.length > 0 ? [lines.join("\n")] : [])).join("\n\n")}\n`;
}

function heading({ location, input, severity, message, rule }: Block, paint: Paint): string {
  const place = location ? `${location.file}:${location.line}:${location.column}` : input;
  return [
    paint("bold", plain(`${place}:`)),
    paint(SEVERITY_STYLES[severity], `${severity}:`),
    severity === "note" ? visible(message) : paint("bold", visible(message)),
    paint("dim", visible(`[${rule}]`)),
  ].join(" ");
}

function fullBlock(block: Block, options: FormatOptions, paint: Paint): string[] {
  const { advice, paste } = splitFix(block.fix);
  return [
    heading(block, paint),
    ...excerpt(block, paint),
    `  on ${visible(affected(block, options))}`,
    ...block.evidence.map((line) => `  - ${visible(line)}`),
    ...(block.fix ? [`  ${paint("green", "fix:")} ${visible(advice)}`.trimEnd()] : []),
    ...(options.verbose ? paste : foldScript(paste)).map((line) => line && `    ${plain(line)}`),
  ];
}

/** A script runs to the end of its fix, and would push the other findings off the screen. */
function foldScript(lines: readonly string[]): readonly string[] {
  const start = lines.findIndex((line) => line.startsWith("#!"));
  if (start < 0) return lines;
  return [...lines.slice(0, start), `(a script of ${count(lines.length - start, "line")}, which --verbose shows)`];
}

function briefBlock(block: Block, options: FormatOptions, paint: Paint): string[] {
  const { advice, paste } = splitFix(block.fix);
  const fix = paste.length > 0 ? `${advice} (--verbose shows the rest)`.trim() : advice;
  const details = [`  on ${nameMachines(block.machines, options)}`, ...(fix ? [`  fix: ${fix}`] : [])];
  return [heading(block, paint), ...details.map((line) => paint("dim", visible(line)))];
}

function excerpt({ location, sourceLine, severity }: Block, paint: Paint): string[] {
  if (!location || !sourceLine) return [];
  const show = (source: string) => visible(source.replaceAll("\t", "  "));
  const line = clip(show(sourceLine.trimEnd()), MAX_SOURCE_WIDTH);
  const start = show(sourceLine.slice(0, location.column - 1)).length;
  const oneLine = location.endLine === location.line;
  const end = Math.min(line.length, oneLine ? show(sourceLine.slice(0, location.endColumn - 1)).length : line.length);
  const gutter = (label: string) => paint("dim", `  ${label.padStart(String(location.line).length)} |`);
  const source = `${gutter(String(location.line))} ${line}`;
  if (end <= start) return [source];
  return [source, `${gutter("")} ${" ".repeat(start)}${paint(SEVERITY_STYLES[severity], "^".repeat(end - start))}`];
}

function gapLines(label: string, { reason, rules, machines }: Gap, options: FormatOptions, paint: Paint): string[] {
  return [
    `${label} ${visible(reason)} ${paint("dim", visible(`[${rules.join(", ")}]`))}`,
    paint("dim", `  on ${visible(nameMachines(machines, options))}`),
  ];
}
