import path from "node:path";
import type { Boot, WriteStep } from "../../src/model/boot.js";
import { holesIn } from "../../src/model/holes.js";
import type { Fault } from "../../src/model/rule.js";

/** One of the things that put something at a path. */
export interface Writer extends Pick<WriteStep, "path" | "form" | "existing"> {
  /** As findings name it: "Ignition at line 4", "the image". */
  readonly by: string;
}

/** The declared writes. Two unknown paths are the same only when they name the same attribute. */
export function declaredWrites({ steps }: Boot): WriteStep[] {
  return steps.filter(
    (step): step is WriteStep =>
      step.kind === "write" && !step.scripted && holesIn(step.path).every(({ reference }) => reference),
  );
}

const forms = (a: Writer, b: Writer) => [a.form, b.form].sort().join(" ");

export function fileMeetsDropIn(a: Writer, b: Writer): boolean {
  return forms(a, b) === "drop-in file";
}

function renamed(file: string): string {
  const name = path.posix.basename(file);
  return `${name.startsWith("90-") ? "95" : "90"}-site-${name.replace(/^\d+-/, "")}`;
}

/** What is wrong with `later` writing the path of `earlier`, if anything. */
export function conflictBetween(earlier: Writer, later: Writer, spec: number | undefined): Fault | undefined {
  const subject = later.path;
  const both =
    earlier.by === later.by
      ? `${later.by} writes ${subject} as a ${earlier.form} and again as a ${later.form}`
      : `${subject} is written as a ${earlier.form} by ${earlier.by} and as a ${later.form} by ${later.by}`;
  if (fileMeetsDropIn(earlier, later))
    return {
      subject,
      severity: "error",
      message: `${both}.`,
      evidence: [
        "The drop-in overwrites the file at that path; their contents are not combined.",
        "Ignition 2.15 and later reject a config that holds both, and OpenShift marks the node degraded.",
      ],
      fix: `Give the ${later.form} a name of its own, such as ${renamed(subject)}. systemd reads both, in the order of their names.`,
    };
  if (later.existing === "append" || later.existing === "keep") return undefined;
  if (later.existing === "fail")
    return {
      subject,
      severity: "error",
      message: `${both}, which stops the boot when it finds something there.`,
      fix: "Set overwrite: true on it, or use another path.",
    };
  if (forms(earlier, later) === "file unit" && spec === 3)
    return {
      subject,
      severity: "error",
      message: `${both}, which Ignition 2.15 and later reject.`,
      fix: "Keep the unit's contents, and remove the file.",
    };
  return {
    subject,
    severity: "warning",
    message: `${both}, which replaces it.`,
    fix:
      later.form === "unit"
        ? "Write the unit once, and put changes to it in a drop-in."
        : "Write it once, or use another path. To add to the file, set append.",
  };
}
