import type { Finding } from "../model/report.js";
import type { Severity } from "../model/settings.js";
import { compareText, isRecord } from "../support/collections.js";
import { InputError } from "../support/errors.js";
import { displayPath, readText, writeAtomically } from "../support/files.js";
import { RANK } from "./findings.js";

const VERSION = 1;

/** The severity at which each fingerprint was accepted. */
export type Baseline = ReadonlyMap<string, Severity>;

export function readBaseline(file: string, cwd: string): Baseline {
  const invalid = (why: string) => new InputError(`${displayPath(file, cwd)} ${why}; --write-baseline makes one`);
  const text = readText(file);
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    throw invalid("is not a baseline, since it is not valid JSON");
  }
  if (!isRecord(json) || !Array.isArray(json.findings)) throw invalid('is not a baseline, since it has no "findings"');
  if (json.version !== VERSION) throw invalid(`is not a baseline of version ${VERSION}, which this tfcheck reads`);
  return new Map(
    json.findings.map((entry: unknown, at) => {
      if (!isRecord(entry) || typeof entry.fingerprint !== "string" || !Object.hasOwn(RANK, String(entry.severity)))
        throw invalid(`lacks a fingerprint or severity in findings[${at}]`);
      return [entry.fingerprint, entry.severity as Severity];
    }),
  );
}

/** One finding a line, in a stable order, so that it diffs and merges well. */
export function writeBaseline(file: string, findings: readonly Finding[]): Baseline {
  const lines = findings
    .map(
      ({ rule, address, severity, fingerprint }) => `\n    ${JSON.stringify({ rule, address, severity, fingerprint })}`,
    )
    .sort(compareText);
  writeAtomically(file, `{\n  "version": ${VERSION},\n  "findings": [${lines.join(",")}\n  ]\n}\n`);
  return new Map(findings.map(({ fingerprint, severity }) => [fingerprint, severity]));
}

/** A finding that has become more severe is new: a note on an idle machine turns into an error when it boots. */
export function isNew({ fingerprint, severity }: Finding, baseline: Baseline): boolean {
  const accepted = baseline.get(fingerprint);
  return accepted === undefined || RANK[severity] < RANK[accepted];
}
