import { createHash } from "node:crypto";
import type { Report } from "../model/report.js";
import type { FormatOptions } from "./context.js";
import { describeBlock, describeGap, digest } from "./digest.js";
import { plainLines, toJson, visible } from "./escape.js";
import { repositoryPaths } from "./paths.js";

const SEVERITIES = { error: "critical", warning: "major", note: "minor" } as const;

/** GitLab's Code Quality report. It has only entries, so what was not checked is `info` at the top of the input. */
export function gitlab(report: Report, options: FormatOptions): string {
  const { blocks, unchecked, failures, notices } = digest(report, options);
  const inRepository = repositoryPaths(options);
  const at = (file: string, line: number) => ({ path: inRepository(file), lines: { begin: line } });
  const remark = (name: string, severity: string, description: string, input = options.inputs?.[0] ?? ".") => ({
    description,
    check_name: `tfcheck/${name}`,
    fingerprint: createHash("sha256").update(description).digest("hex"),
    severity,
    location: at(input, 1),
  });
  return toJson([
    ...failures.map((gap) => remark("crashed", "blocker", `Rule crashed: ${describeGap(gap, options)}`)),
    ...blocks.map((block) => ({
      description: plainLines(describeBlock(block, options)),
      check_name: block.rule,
      fingerprint: block.fingerprint,
      severity: SEVERITIES[block.severity],
      location: at(block.location?.file ?? block.input, block.location?.line ?? 1),
    })),
    ...unchecked.map((gap) => remark("unchecked", "info", `Unchecked: ${describeGap(gap, options)}`, gap.input)),
    ...notices.map((notice) => remark("notice", "info", visible(notice))),
  ]);
}
