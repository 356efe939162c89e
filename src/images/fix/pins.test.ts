import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { scratch } from "../../../test/harness.js";
import { image } from "../../../test/images.js";
import { PIN_FORMATS, renderPins } from "./pins.js";

const OLD = image(
  "old",
  { app: [982, 977, "/var/lib/app"], no: [1001, 1001, "/home/{{ x }}"], "a;b\nc": [5, 5] },
  { subuids: { no: { start: 165536, count: 65536 } } },
);
const pins = (format) => renderPins(format, OLD, ["app", "no"]);
const asYaml = (format) => parse(pins(format), { version: "1.1" });

test("Ansible tasks make groups, then users, then ranges", () => {
  expect(asYaml("ansible")).toEqual([
    { "ansible.builtin.group": { name: "app", gid: 977 } },
    { "ansible.builtin.group": { name: "no", gid: 1001 } },
    { "ansible.builtin.user": { name: "app", uid: 982, group: "app", home: "/var/lib/app", system: true } },
    { "ansible.builtin.user": { name: "no", uid: 1001, group: "no" } },
    { "ansible.builtin.lineinfile": { path: "/etc/subuid", regexp: "^no:", line: "no:165536:65536" } },
  ]);
});

test("cloud-init pins gids in bootcmd, and keeps the default user", () => {
  expect(asYaml("cloud-init")).toEqual({
    bootcmd: ["getent group app || groupadd -g 977 app", "getent group no || groupadd -g 1001 no"],
    users: [
      "default",
      { name: "app", uid: 982, primary_group: "app", homedir: "/var/lib/app", system: true },
      { name: "no", uid: 1001, primary_group: "no" },
    ],
    runcmd: ["sed -i '/^no:/d' /etc/subuid; echo no:165536:65536 >>/etc/subuid"],
  });
});

test("Ignition gets users and groups, and is told of the range", () => {
  expect(asYaml("ignition").passwd.groups[0]).toEqual({ name: "app", gid: 977 });
  expect(asYaml("ignition").passwd.users[0]).toEqual({
    name: "app",
    uid: 982,
    primary_group: "app",
    home_dir: "/var/lib/app",
    system: true,
  });
  expect(pins("ignition")).toContain("/etc/subuid needs no:165536:65536");
});

const hasSysusers = process.getuid?.() === 0 && spawnSync("systemd-sysusers", ["--version"]).status === 0;

test.runIf(hasSysusers)("systemd-sysusers gives the accounts their old ids", () => {
  const root = scratch({ "etc/sysusers.d/00-pins.conf": pins("sysusers") });
  spawnSync("systemd-sysusers", ["--root", root]);
  expect(readFileSync(`${root}/etc/passwd`, "utf8")).toMatch(/^app:x:982:977::\/var\/lib\/app:.*\nno:x:1001:1001:/);
});

test.each(PIN_FORMATS)("%s leaves out a name that is not safe to paste", (format) => {
  const lines = renderPins(format, OLD, ["a;b\nc"]).split("\n");
  expect(lines).toEqual([expect.stringMatching(/^# /), expect.stringMatching(/^# Left out.*"a;b\\nc"$/)]);
});
