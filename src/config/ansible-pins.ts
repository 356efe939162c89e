// Pins in the Slurm appliance's form: `appliances_local_users*` lists of `{ user, group, enable }`.
import type { Pin } from "../model/settings.js";
import { isRecord } from "../support/collections.js";
import { InputError } from "../support/errors.js";
import { displayPath } from "../support/files.js";
import { type Resolver, resolverFor } from "./ansible-variables.js";
import { readDataFile } from "./document.js";

const PREFIX = "appliances_local_users";

type Account = Omit<Pin, "origin">;

export function readAnsiblePins(file: string, origin: string): Pin[] {
  const variables = readDataFile(file, "ansible").data ?? {};
  if (!isRecord(variables)) {
    const encrypted = typeof variables === "string" && variables.startsWith("$ANSIBLE_VAULT");
    const problem = encrypted ? "is encrypted with Ansible Vault" : "is not a map of Ansible variables";
    throw new InputError(`${displayPath(file)} ${problem}, so pins.ansible cannot read it`);
  }
  const resolve = resolverFor(variables);
  // A variable that only names another list yields the same entries again.
  const entries = new Set(
    Object.entries(variables)
      .filter(([name]) => name.startsWith(PREFIX))
      .map(([, value]) => resolve(value))
      .filter(Array.isArray)
      .flatMap((list) => list.map(resolve)),
  );
  return [...entries]
    .filter(isRecord)
    .filter(({ enable }) => enable !== false)
    .flatMap((entry) => accountsOf(entry, resolve))
    .filter(({ uid, gid, unresolved }) => (uid ?? gid ?? unresolved) !== undefined)
    .map((account) => ({ ...account, origin }));
}

function accountsOf(entry: Record<string, unknown>, resolve: Resolver): Account[] {
  const [user, group] = [resolve(entry.user), resolve(entry.group)];
  const groupPin = isRecord(group) ? accountOf("group", group, resolve) : undefined;
  let userPin: Account | undefined;
  if (isRecord(user)) {
    userPin = accountOf("user", user, resolve);
    const primary = user.group === undefined ? userPin?.name : resolve(user.group);
    const gid = groupPin && primary === groupPin.name ? groupPin.gid : asId(primary);
    if (userPin && gid !== undefined) userPin = { ...userPin, gid };
  }
  return [userPin, groupPin].filter((pin) => pin !== undefined);
}

function accountOf(kind: Pin["kind"], fields: Record<string, unknown>, resolve: Resolver): Account | undefined {
  const name = resolve(fields.name);
  if (typeof name !== "string" || resolve(fields.state) === "absent") return undefined;
  const key = kind === "user" ? "uid" : "gid";
  if (fields[key] === undefined || fields[key] === null) return { kind, name };
  const id = asId(resolve(fields[key]));
  if (id !== undefined) return { kind, name, [key]: id };
  return { kind, name, unresolved: `its ${key} is an expression that the variables of its file do not settle` };
}

function asId(value: unknown): number | undefined {
  const digits = typeof value === "number" || typeof value === "string" ? String(value).trim() : "";
  return /^\d{1,10}$/.test(digits) ? Number(digits) : undefined;
}
