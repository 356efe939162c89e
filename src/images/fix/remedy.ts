import { own, unique } from "../../support/collections.js";
import { listOf } from "../../support/words.js";
import { breaksOwnership, holdersOf, type ManifestDiff } from "../diff.js";
import { showName } from "../text.js";
import { migrationScript } from "./migration.js";
import { PIN_FORMATS, type PinFormat, renderPins } from "./pins.js";

export type FixPart = PinFormat | "script";

/** Whether only a rebuild of the new image can give the account its old ids: it has the name, or one of the ids. */
export function needsImageBuild({ before, after }: ManifestDiff, name: string): boolean {
  if (own(after.users, name) || own(after.groups, name)) return true;
  const [user, group] = [own(before.users, name), own(before.groups, name)];
  const uidTaken = user !== undefined && holdersOf(after, "uid", user.uid).length > 0;
  return uidTaken || (group !== undefined && holdersOf(after, "group", group.gid).length > 0);
}

/** One sentence for each place in which these accounts' pins must go. */
export function wherePinsGo(diff: ManifestDiff, accounts: readonly string[]): string[] {
  const names = (baked: boolean) =>
    listOf(accounts.filter((name) => needsImageBuild(diff, name) === baked).map(showName));
  const image = showName(diff.after.name);
  return [
    names(true) && `Pin ${names(true)} in the image build, since ${image} has the names or ids baked in.`,
    names(false) && `Pin ${names(false)} in user data or provisioning, and list provisioning's pins in tfcheck.yaml.`,
  ].filter(Boolean);
}

function accountsOf(diff: ManifestDiff): string[] {
  return unique(diff.changes.filter(breaksOwnership).map(({ name }) => name));
}

/** Undefined when there is nothing for that part to do. */
export function fixPart(diff: ManifestDiff, part: FixPart, mountPoint?: string): string | undefined {
  if (part === "script") return migrationScript(diff, mountPoint);
  const accounts = accountsOf(diff);
  return accounts.length > 0 ? renderPins(part, diff.before, accounts) : undefined;
}

export function fixParts(diff: ManifestDiff, mountPoint?: string): Partial<Record<FixPart, string>> {
  return Object.fromEntries([...PIN_FORMATS, "script" as const].map((part) => [part, fixPart(diff, part, mountPoint)]));
}

/** Both ways out, for a person to choose from. */
export function wholeFix(diff: ManifestDiff, mountPoint?: string): string | undefined {
  const accounts = accountsOf(diff);
  if (accounts.length === 0) return undefined;
  const script = migrationScript(diff, mountPoint);
  const migration = "Or accept the new ids and migrate the volume. Review this script; --emit script prints it alone.";
  return [
    ["Keep the old ids, with whichever of these you use.", ...wherePinsGo(diff, accounts)].join("\n"),
    ...PIN_FORMATS.map((format) => renderPins(format, diff.before, accounts)),
    ...(script ? [migration, script] : []),
  ].join("\n\n");
}
