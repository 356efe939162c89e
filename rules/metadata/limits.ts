import { siteOf } from "../../src/model/boot.js";
import { hasHole, holesIn, splitAtHoles } from "../../src/model/holes.js";
import { defineRule, type Fault, type Verdict } from "../../src/model/rule.js";
import { Unknown } from "../../src/model/value.js";

const MAX_LENGTH = 255;
const DEFAULT_QUOTA = 128;
const FORBIDDEN_IN_KEY = /[^A-Za-z0-9\-_:. ]/u;
const ID_OR_ADDRESS = /(?:^|_)(?:id|ips?|ip_v[46]|address|mac|cidr)$/;
const LONGEST_ID_OR_ADDRESS = 45;

export default defineRule({
  id: "metadata/limits",
  summary: "Metadata keys or values that Nova rejects, or more items than its default quota.",
  severity: "error",
  aboutChange: true,
  *check(instance) {
    const entries = instance.metadata?.entries;
    if (entries === undefined) return;
    if (entries instanceof Unknown) return yield { unchecked: `the metadata is not known: ${entries.reason}` };

    const items = Object.entries(entries);
    for (const [key, value] of items) {
      const verdict = judgeKey(key) ?? judgeValue(key, value);
      if (!verdict) continue;
      yield "unchecked" in verdict
        ? verdict
        : { ...verdict, subject: key, site: siteOf(instance, { origin: "metadata", key }) };
    }
    if (items.length > DEFAULT_QUOTA)
      yield {
        severity: "warning",
        message: `The metadata has ${items.length} items, and Nova's default quota is ${DEFAULT_QUOTA}.`,
        fix: "Move some of them to user data, or have the project's metadata_items quota raised (`openstack quota show` calls it properties).",
        site: siteOf(instance, { origin: "metadata" }),
      };
  },
});

function judgeKey(key: string): Fault | undefined {
  const fix = `Rename it with 1 to ${MAX_LENGTH} ASCII letters, digits, spaces, hyphens, underscores, colons and dots.`;
  if (key === "") return { message: "A metadata key is empty, which Nova rejects.", fix };
  const forbidden = FORBIDDEN_IN_KEY.exec(key)?.[0];
  if (forbidden)
    return { message: `Metadata key "${key}" holds ${JSON.stringify(forbidden)}, which Nova rejects.`, fix };
  if (key.length <= MAX_LENGTH) return undefined;
  return { message: `Metadata key ${key} is ${key.length} characters long, and Nova accepts ${MAX_LENGTH}.`, fix };
}

function judgeValue(key: string, value: string): Verdict | undefined {
  if (value.length <= MAX_LENGTH && !hasHole(value)) return undefined;
  const holes = holesIn(value);
  // Nova counts code points, not bytes or UTF-16 units.
  const known = [...splitAtHoles(value).join("")].length;
  if (known > MAX_LENGTH)
    return {
      message: `The value of metadata key ${key} is ${holes.length > 0 ? "at least " : ""}${known} characters long, and Nova accepts ${MAX_LENGTH}.`,
      fix: "Shorten it, split it over several keys, or move it to user data.",
    };
  const unbounded = known + holes.length * LONGEST_ID_OR_ADDRESS > MAX_LENGTH ? holes[0] : holes.find(mayBeLong);
  return unbounded && { unchecked: `the length of ${key} is not known: ${unbounded.reason}` };
}

function mayBeLong({ reference }: Unknown): boolean {
  return !ID_OR_ADDRESS.test(String(reference?.path.findLast((step) => typeof step === "string")));
}
