import type { IdRange, Manifest } from "../../model/manifest.js";
import { own, unique } from "../../support/collections.js";
import { holdersOf } from "../diff.js";
import { isOrdinaryId } from "../stateful.js";
import { showName } from "../text.js";

interface GroupPin {
  readonly name: string;
  readonly gid: number;
}

interface UserPin {
  readonly name: string;
  readonly uid: number;
  readonly group: GroupPin;
  readonly home?: string;
}

interface RangePin extends IdRange {
  readonly file: "/etc/subuid" | "/etc/subgid";
  readonly name: string;
}

interface Pins {
  readonly groups: readonly GroupPin[];
  readonly users: readonly UserPin[];
  readonly ranges: readonly RangePin[];
}

// Pins are pasted into shell, Jinja, YAML and sysusers.d, so only text that is inert in all of them goes in.
const PLAIN_NAME = /^[A-Za-z0-9_][A-Za-z0-9_.-]*$/;
const PLAIN_PATH = /^\/[A-Za-z0-9_./-]*$/;

function userPin(image: Manifest, name: string): UserPin[] {
  const user = own(image.users, name);
  if (!user) return [];
  const holders = holdersOf(image, "group", user.gid);
  const group = { name: holders.includes(name) ? name : (holders[0] ?? name), gid: user.gid };
  return [{ name, uid: user.uid, group, home: user.home && PLAIN_PATH.test(user.home) ? user.home : undefined }];
}

function rangePins(image: Manifest, name: string): RangePin[] {
  const [uids, gids] = [own(image.subuids, name), own(image.subgids, name)];
  return [
    ...(uids ? [{ file: "/etc/subuid", name, ...uids } as const] : []),
    ...(gids ? [{ file: "/etc/subgid", name, ...gids } as const] : []),
  ];
}

function pinsOf(image: Manifest, names: readonly string[]): Pins {
  const users = names.flatMap((name) => userPin(image, name));
  const gids = new Map(users.map(({ group }) => [group.name, group.gid]));
  for (const name of names) {
    const group = own(image.groups, name);
    if (group) gids.set(name, group.gid);
  }
  const groups = [...gids].map(([name, gid]) => ({ name, gid }));
  return { groups, users, ranges: names.flatMap((name) => rangePins(image, name)) };
}

/** A YAML flow mapping. Strings are quoted because `no` and `1e3` are valid account names. */
function flow(fields: Readonly<Record<string, string | number | boolean | undefined>>): string {
  const set = Object.entries(fields).filter(([, value]) => value !== undefined);
  return `{ ${set.map(([key, value]) => `${key}: ${JSON.stringify(value)}`).join(", ")} }`;
}

function section(heading: string, items: readonly string[]): string[] {
  const indent = " ".repeat(heading.search(/\S/) + 2);
  return items.length > 0 ? [heading, ...items.map((item) => `${indent}- ${item}`)] : [];
}

const system = (id: number) => (isOrdinaryId(id) ? undefined : true);
const rangeLine = ({ name, start, count }: RangePin) => `${name}:${start}:${count}`;
const namePattern = (name: string) => `^${name.replaceAll(".", "[.]")}:`;
const rangeComment = (range: RangePin) => `# This cannot pin a range: ${range.file} needs ${rangeLine(range)}`;

function ansible({ groups, users, ranges }: Pins): string[] {
  const task = (module: string, fields: Parameters<typeof flow>[0]) => `- ansible.builtin.${module}: ${flow(fields)}`;
  return [
    ...groups.map(({ name, gid }) => task("group", { name, gid })),
    ...users.map(({ name, uid, group, home }) =>
      task("user", { name, uid, group: group.name, home, system: system(uid) }),
    ),
    ...ranges.map((range) =>
      task("lineinfile", { path: range.file, regexp: namePattern(range.name), line: rangeLine(range) }),
    ),
  ];
}

function cloudInit({ groups, users, ranges }: Pins): string[] {
  // cloud-init has no key for a gid, so bootcmd makes the groups first.
  const commands = groups.map(({ name, gid }) => `getent group ${name} || groupadd -g ${gid} ${name}`);
  const entries = users.map(({ name, uid, group, home }) =>
    flow({ name, uid, primary_group: group.name, homedir: home, system: system(uid) }),
  );
  const rewrites = ranges.map(
    (range) => `sed -i '/${namePattern(range.name)}/d' ${range.file}; echo ${rangeLine(range)} >>${range.file}`,
  );
  return [
    ...section("bootcmd:", commands),
    ...section("users:", entries.length > 0 ? ["default", ...entries] : []),
    ...section("runcmd:", rewrites),
  ];
}

function ignition({ groups, users, ranges }: Pins): string[] {
  const groupEntries = groups.map(({ name, gid }) => flow({ name, gid }));
  const userEntries = users.map(({ name, uid, group, home }) =>
    flow({ name, uid, primary_group: group.name, home_dir: home, system: system(uid) }),
  );
  const accounts = [...section("  groups:", groupEntries), ...section("  users:", userEntries)];
  return [...(accounts.length > 0 ? ["passwd:", ...accounts] : []), ...ranges.map(rangeComment)];
}

function sysusers({ groups, users, ranges }: Pins): string[] {
  return [
    ...groups.map(({ name, gid }) => `g ${name} ${gid}`),
    ...users.map(({ name, uid, group, home }) => `u ${name} ${uid}:${group.gid} - ${home ?? "-"}`),
    ...ranges.map(rangeComment),
  ];
}

const FORMATS = {
  ansible: {
    where: "Ansible: run before packages or other users are added (in the image build, for a baked-in account)",
    render: ansible,
  },
  sysusers: {
    where: "sysusers.d: save as /etc/sysusers.d/00-pins.conf in the image build, and run systemd-sysusers first",
    render: sysusers,
  },
  "cloud-init": {
    where: "cloud-init: merge into the user data. It cannot change an account that the image already has",
    render: cloudInit,
  },
  ignition: {
    where:
      "Ignition, as Butane: merge into the config. It changes a baked-in user's uid, but not its files in the image",
    render: ignition,
  },
};

export type PinFormat = keyof typeof FORMATS;
export const PIN_FORMATS = Object.keys(FORMATS) as PinFormat[];

/** Text to paste that gives these accounts the ids that they have in `image`, under a comment saying where. */
export function renderPins(format: PinFormat, image: Manifest, accounts: readonly string[]): string {
  const isPlain = (name: string) =>
    PLAIN_NAME.test(name) && userPin(image, name).every(({ group }) => PLAIN_NAME.test(group.name));
  const names = unique(accounts);
  const skipped = names.filter((name) => !isPlain(name));
  return [
    `# ${FORMATS[format].where}`,
    ...skipped.map((name) => `# Left out, because its name or its group's is not safe to paste: ${showName(name)}`),
    ...FORMATS[format].render(pinsOf(image, names.filter(isPlain))),
  ].join("\n");
}
