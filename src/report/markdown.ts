import type { Report } from "../model/report.js";
import type { FormatOptions } from "./context.js";
import { affected, type Block, digest, fitting, type Gap, nameMachines } from "./digest.js";
import { clip, linesOf } from "./escape.js";
import { code, codeBlock, prose } from "./markup.js";
import { repositoryPaths } from "./paths.js";

/** Bitbucket Server's comments are the smallest, at 32,768 characters. */
export const MAX_COMMENT_BYTES = 32_000;
const MAX_SOURCE_WIDTH = 200;
const MAX_OPEN_LINES = 25;
const HEADINGS_AND_FOOTER_BYTES = 300;

interface Section {
  readonly title: string;
  readonly items: readonly string[];
  readonly separator: string;
}

export function markdown(report: Report, options: FormatOptions, limit = MAX_COMMENT_BYTES): string {
  const { blocks, unchecked, failures, notices, summary } = digest(report, options);
  const inRepository = repositoryPaths(options);
  const head = `## tfcheck\n\n${prose(summary)}`;
  const list = (title: string, items: readonly string[]): Section => ({ title, items, separator: "\n" });
  const findings = (title: string, severity: string): Section => {
    const like = blocks.filter((block) => block.severity === severity);
    if (severity === "note" && !options.verbose)
      return list(
        title,
        like.map((block) => briefBlock(block, placeOf(block, inRepository), options)),
      );
    return {
      title,
      items: like.map((block) => fullBlock(block, placeOf(block, inRepository), options)),
      separator: "\n\n",
    };
  };
  const sections = [
    list(
      "Rules that crashed",
      failures.map((gap) => gapItem(gap, options)),
    ),
    list(
      "Notices",
      notices.map((notice) => `- ${prose(notice)}`),
    ),
    findings("Errors", "error"),
    findings("Warnings", "warning"),
    list(
      "Unchecked",
      unchecked.map((gap) => gapItem(gap, options)),
    ),
    findings("Notes", "note"),
  ];
  return `${[head, ...within(sections, limit - Buffer.byteLength(head) - HEADINGS_AND_FOOTER_BYTES)].join("\n\n")}\n`;
}

/** Drops whole items, never part of one, and says how many. */
function within(sections: readonly Section[], limit: number): string[] {
  const parts: string[] = [];
  const filled = sections.filter(({ items }) => items.length > 0);
  let room = limit;
  let dropped = 0;
  for (const [at, { title, items, separator }] of filled.entries()) {
    // Each later section keeps a share, so that many errors cannot hide what was not checked.
    const kept = fitting(items, room - ((filled.length - at - 1) * limit) / 16, String);
    dropped += items.length - kept.length;
    if (kept.length === 0) continue;
    const body = kept.join(separator);
    room -= Buffer.byteLength(body);
    parts.push(`### ${title}`, body);
  }
  return dropped > 0 ? [...parts, `**${dropped} more did not fit here.** The text and JSON reports have them.`] : parts;
}

function placeOf({ location, input }: Block, inRepository: (file: string) => string): string {
  return code(location ? `${inRepository(location.file)}:${location.line}` : inRepository(input));
}

function fullBlock(block: Block, place: string, options: FormatOptions): string {
  const [advice = "", ...more] = linesOf(block.fix);
  return [
    `#### ${code(block.rule)} at ${place}`,
    `**${block.severity}:** ${prose(block.message)}`,
    block.sourceLine && codeBlock(clip(block.sourceLine.trim(), MAX_SOURCE_WIDTH), "hcl"),
    `On ${affected(block, options, code)}`,
    block.evidence.map((line) => `- ${prose(line)}`).join("\n"),
    block.fix && `**Fix:** ${prose(advice)}`,
    more.length > 0 && pasteable(more),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function pasteable(lines: readonly string[]): string {
  const block = codeBlock(lines.join("\n"));
  if (lines.length <= MAX_OPEN_LINES) return block;
  return `<details><summary>${lines.length} lines</summary>\n\n${block}\n\n</details>`;
}

function briefBlock({ rule, message, machines }: Block, place: string, options: FormatOptions): string {
  return `- ${code(rule)} at ${place}, on ${nameMachines(machines, options, code)}: ${prose(message)}`;
}

function gapItem({ rules, machines, reason }: Gap, options: FormatOptions): string {
  return `- ${rules.map(code).join(", ")} on ${nameMachines(machines, options, code)}: ${prose(reason)}`;
}
