// User data with no header that cloud-init knows: what it was meant to be, and so how to mend it.
import { hasHole, splitAtHoles } from "../../model/holes.js";
import { fromBase64, isGzip } from "../encodings.js";
import type { Timeline } from "../timeline.js";
import { whyUnknown } from "../unknowns.js";

/** Formats that some other program on the image reads. */
const FOREIGN: readonly [RegExp, string][] = [
  [/^(<(powershell|script|persist)>|#ps1|rem cmd|version: ?"?1\.\d"?\ntasks:)/i, "a Windows launch agent"],
  [/^\[settings[.\]]/m, "Bottlerocket"],
  [/^apiVersion: *["']?node\.eks\.aws/m, "nodeadm"],
  [/^"?version"?: *"?v1alpha1/m, "Talos"],
  [/^([{[]|<\?xml)(?![\s\S]*"(runcmd|bootcmd|packages|write_files|users)")/, "an application on the image"],
  [/^(?:[\w.-]+=.*(?:\n+|$))+$/, "an application on the image"],
];

const STARTS_A_FORMAT = /^\s*(#!|#cloud-|#include|## template|content-type:|mime-version:|\{)/i;

/** What the text holds, when it is user data under a layer of base64. */
export function underBase64(text: string): Buffer | undefined {
  const bytes = fromBase64(text);
  return bytes && (isGzip(bytes) || STARTS_A_FORMAT.test(bytes.toString("latin1", 0, 64))) ? bytes : undefined;
}

function diagnose(text: string): [cause: string, fix: string] {
  if (text.startsWith("\uFEFF"))
    return ["it starts with a byte-order mark", "Save the file as UTF-8 without a byte-order mark."];
  if (underBase64(text))
    return [
      "it is still base64 when it reaches the guest, and nothing there decodes it",
      "Encode it once at most: remove a base64encode() call, or base64_encode on the cloudinit_config.",
    ];
  if (/^#[ \t]*cloud[-_ ]?(config|init)/i.test(text.trimStart()))
    return [
      "its first line is a misspelling of #cloud-config",
      "Make the first line exactly #cloud-config, with no space.",
    ];
  const late = /^[ \t]*(#cloud-config|#!(?= ?\/))/m.exec(text)?.[1];
  if (late)
    return [`its ${late} line is not the first`, `Move the ${late} line to the very top, above any comment or "---".`];
  if (/^\s*content-type: *multipart/i.test(text))
    return ["it has no MIME-Version header", "Add the line MIME-Version: 1.0 below its Content-Type."];
  return [
    "it starts with neither #cloud-config nor #!",
    'Start it with the line #cloud-config if it is YAML (for yamlencode, "#cloud-config\\n${yamlencode(...)}"), or #!/bin/sh if it is a script.',
  ];
}

export function reportUnrecognised(timeline: Timeline, text: string, name: string): void {
  const start = text.trimStart();
  const known = splitAtHoles(start)[0] ?? "";
  const reader = underBase64(text) ? undefined : FOREIGN.find(([pattern]) => pattern.test(start))?.[1];
  if (hasHole(start) && /^(#[\w-]*)?$/.test(known))
    timeline.unreadable(`how ${name} starts is not known: ${whyUnknown(start)}`);
  else if (reader) timeline.unreadable(`${name} seems meant for ${reader}, whose format tfcheck does not read`);
  else {
    const [cause, fix] = diagnose(text);
    timeline.invalid(name, `cloud-init ignores ${name}: ${cause}.`, fix);
  }
}
