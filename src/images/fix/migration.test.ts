import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { scratch } from "../../../test/harness.js";
import { image } from "../../../test/images.js";
import { diffManifests } from "../diff.js";
import { migrationScript } from "./migration.js";

const ranges = (podman, deploy) => ({
  podman: { start: podman, count: 65536 },
  deploy: { start: deploy, count: 65536 },
});
const OLD = image(
  "old",
  { prometheus: [982, 977], grafana: [984, 979], chrony: [990, 990], podman: [1001, 1001] },
  { subuids: ranges(100000, 165536), subgids: ranges(100000, 165536) },
);
const NEW = image(
  "new",
  { prometheus: [984, 979], grafana: [982, 977], chrony: [990, 990], podman: [1002, 1002] },
  { subuids: ranges(165536, 100000), subgids: ranges(165536, 100000) },
);
const SCRIPT = migrationScript(diffManifests(OLD, NEW));

const has = (program) => spawnSync("sh", ["-c", `command -v ${program}`]).status === 0;
const canMigrate = process.getuid?.() === 0 && process.platform === "linux";

describe("the script's text", () => {
  const scriptFor = (before, after, mount) => migrationScript(diffManifests(before, after), mount);

  test("is absent when no id has a new value", () => {
    expect(scriptFor(image("a", { gone: [5, 5] }), image("b", { come: [5, 5] }))).toBeUndefined();
  });

  test("leaves an id alone when the accounts that shared it part", () => {
    const script = scriptFor(
      image("a", { x: [5, 7], y: [5, 8], z: [6, 9] }),
      image("b", { x: [5, 7], y: [3, 8], z: [4, 9] }),
    );
    expect(script).toContain("# 5 is left alone: x and y shared it");
    expect(script).not.toContain("$1 == 5");
  });

  test("does not move a shared group's files when one member leaves it", () => {
    const groups = { users: { gid: 100 }, own: { gid: 200 } };
    expect(scriptFor(image("a", { x: [5, 100] }, { groups }), image("b", { x: [5, 200] }, { groups }))).toBeUndefined();
  });

  test("keeps unusual names and paths as text", () => {
    const name = "x\necho ran $(echo ran) \u001b[2J";
    const script = scriptFor(image(name, { [name]: [5, 5] }), image("b", { [name]: [6, 6] }), `/${name}'`);
    expect(script).not.toMatch(/^echo ran/m);
    expect(script).not.toContain("\u001b");
  });

  test.runIf(has("shellcheck"))("passes shellcheck", () => {
    expect(spawnSync("shellcheck", ["-"], { input: SCRIPT, encoding: "utf8" }).stdout).toBe("");
  });
});

/** Name, owner before, owner after, mode. A name that ends in a slash is a directory. */
const FILES = [
  ["./", "982:977", "984:979", 0o755],
  ["data/", "982:977", "984:979", 0o2775],
  ["data/prometheus", "982:977", "984:979", 0o640],
  ["data/grafana", "984:979", "982:977", 0o600],
  ["data/mixed", "982:979", "984:977", 0o644],
  ["data/setuid", "982:977", "984:979", 0o4755],
  ["data/setgid", "0:979", "0:977", 0o2755],
  ["data/both", "984:990", "982:990", 0o6711],
  ["sticky/", "990:990", "990:990", 0o1777],
  ["sticky/root", "0:0", "0:0", 0o4755],
  ["-rf", "984:979", "982:977", 0o644],
  [" two  spaces ", "982:977", "984:979", 0o4750],
  ["new\nline\n", "984:979", "982:977", 0o4750],
  ["$(x) `y` * \\n 'q' \"é\"", "982:977", "984:979", 0o2750],
  [Buffer.from([0x62, 0xff, 0xc3]), "982:977", "984:979", 0o4755],
  ["first-subordinate", "100000:100000", "165536:165536", 0o644],
  ["last-subordinate", "165535:100999", "231071:166535", 0o4755],
  ["other-subordinate", "165536:231071", "100000:165535", 0o644],
  ["beyond", "231072:99999", "231072:99999", 0o644],
];

const within = (root, name) => Buffer.concat([Buffer.from(`${root}/`), Buffer.from(name)]);
const chown = (file, owner) => fs.lchownSync(file, ...owner.split(":").map(Number));
const output = (...command) => execFileSync(command[0], command.slice(1), { encoding: "utf8" });
const stateOf = (file) => {
  const { uid, gid, mode } = fs.lstatSync(file);
  return `${uid}:${gid} ${(mode & 0o7777).toString(8)}`;
};
const hasAttributeTools = has("setfacl") && has("setcap");

function makeVolume() {
  const base = scratch({ "migrate.sh": SCRIPT, "outside/file": "" });
  const root = path.join(base, "the volume");
  for (const [name, owner, , mode] of FILES) {
    if (String(name).endsWith("/")) fs.mkdirSync(`${root}/${name}`, { recursive: true });
    else fs.writeFileSync(within(root, name), "");
    chown(within(root, name), owner);
    fs.chmodSync(within(root, name), mode);
  }
  for (const name of ["outside", "outside/file"]) chown(`${base}/${name}`, "982:977");
  fs.chmodSync(`${base}/outside/file`, 0o644);
  fs.linkSync(`${root}/data/setuid`, `${root}/hard-link`);
  fs.symlinkSync("../outside", `${root}/to-directory`);
  fs.symlinkSync(`${base}/outside/file`, `${root}/to-file`);
  chown(`${root}/to-file`, "984:979");
  if (hasAttributeTools) {
    output("setfacl", "-m", "u:984:rwx,g:979:r-x,u:990:r,d:u:982:rwx", `${root}/data`);
    output("setcap", "cap_net_raw=ep", `${root}/data/setuid`);
    output("setcap", "-n", "1001", "cap_net_admin=p", `${root}/last-subordinate`);
  }
  return { base, root };
}

function expectMigrated({ base, root }) {
  expect(FILES.map(([name]) => `${name} ${stateOf(within(root, name))}`)).toEqual(
    FILES.map(([name, , owner, mode]) => `${name} ${owner} ${mode.toString(8)}`),
  );
  expect(stateOf(`${root}/to-file`)).toBe("982:977 777");
  expect(stateOf(`${base}/outside/file`)).toBe("982:977 644");
  expect(stateOf(`${base}/outside`)).toMatch(/^982:977/);
  if (!hasAttributeTools) return;
  const named = output("getfacl", "-cnpE", `${root}/data`).match(/^.*:\d+:.*$/gm);
  expect(named).toEqual(["user:982:rwx", "user:990:r--", "group:977:r-x", "default:user:984:rwx"]);
  expect(output("getcap", `${root}/hard-link`)).toMatch(/cap_net_raw[=+]ep/);
  expect(output("getcap", "-n", `${root}/last-subordinate`)).toMatch(/cap_net_admin[=+]p \[rootid=1002\]/);
}

// Counts the programs that the script starts, and at the chosen one kills the script's process group, with chown
// part of the way through its files. `sync` is skipped: it flushes a whole disk, and a kill loses no cached write.
const INTERRUPTER = `#!/bin/bash
tool=\${0##*/}; PATH=$REAL_PATH
echo "$tool" >>"$CALLS"
# Programs in a pipeline start together, so the count may step past KILL_AT.
if ((KILL_AT > 0 && $(wc -l <"$CALLS") >= KILL_AT)); then
  if [[ $tool == chown ]]; then chown "\${@:1:3}"; fi
  kill -KILL 0
fi
[[ $tool == sync ]] || exec "$tool" "$@"
`;
const WATCHED = ["chown", "chmod", "setfacl", "setcap", "mkdir", "mv", "rm", "sync", "comm", "sort"];

async function migrate({ base, root }, { killAt = 0, script = "migrate.sh" } = {}) {
  const [bin, calls] = [`${base}/bin`, `${base}/calls`];
  fs.mkdirSync(bin, { recursive: true });
  for (const tool of WATCHED) fs.writeFileSync(`${bin}/${tool}`, INTERRUPTER, { mode: 0o755 });
  fs.writeFileSync(calls, "");
  const { PATH } = process.env;
  const env = { PATH: `${bin}:${PATH}`, REAL_PATH: PATH, CALLS: calls, KILL_AT: `${killAt}`, LANG: "C.UTF-8" };
  // Detached, so that its process group holds nothing else.
  const child = spawn("bash", [script, root], { cwd: base, env, detached: true });
  let said = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (said += chunk));
  const [status, signal] = await once(child, "close");
  return { status, signal, said, calls: fs.readFileSync(calls, "utf8").trim().split("\n") };
}

async function interruptAtFirst(tool, volume) {
  const killAt = (await migrate(makeVolume())).calls.indexOf(tool) + 1;
  expect((await migrate(volume, { killAt })).signal).toBe("SIGKILL");
}

describe.runIf(canMigrate)("the script, run as root", () => {
  test("gives every file its new owner and keeps all else, however often it runs", async () => {
    const volume = makeVolume();
    expect(await migrate(volume)).toMatchObject({ status: 0, said: expect.stringMatching(/Migrated.\n$/) });
    expectMigrated(volume);
    expect(await migrate(volume)).toMatchObject({ status: 0, said: expect.stringMatching(/Already migrated.\n$/) });
    expectMigrated(volume);
  });

  test("finishes after being killed at any of its steps", { timeout: 300_000 }, async () => {
    const { calls } = await migrate(makeVolume());
    expect(calls.length).toBeGreaterThan(25);
    for (let killAt = 1; killAt <= calls.length; killAt++) {
      const volume = makeVolume();
      expect((await migrate(volume, { killAt })).signal).toBe("SIGKILL");
      expect((await migrate(volume)).status).toBe(0);
      expectMigrated(volume);
    }
  });

  test("finishes after being killed again and again", async () => {
    const volume = makeVolume();
    let kills = 0;
    while ((await migrate(volume, { killAt: 4 + 2 * kills })).signal) kills++;
    expect(kills).toBeGreaterThan(3);
    expectMigrated(volume);
  });

  test("on resuming, follows no new link and leaves new files alone", async () => {
    const volume = makeVolume();
    const { base, root } = volume;
    await interruptAtFirst("chown", volume);
    fs.renameSync(`${root}/data`, `${base}/moved`);
    fs.symlinkSync("../moved", `${root}/data`);
    fs.rmSync(`${root}/ two  spaces `);
    fs.writeFileSync(`${root}/fresh`, "", { mode: 0o600 });
    chown(`${root}/fresh`, "984:979");
    expect((await migrate(volume)).status).toBe(0);
    expect(stateOf(`${base}/moved/prometheus`)).toBe("982:977 640");
    expect(stateOf(`${root}/fresh`)).toBe("984:979 600");
    expect(stateOf(`${root}/-rf`)).toBe("982:977 644");
  });

  test("can be undone by the reverse script, but not in the middle", async () => {
    const volume = makeVolume();
    fs.writeFileSync(`${volume.base}/back.sh`, migrationScript(diffManifests(NEW, OLD)));
    await interruptAtFirst("chown", volume);
    expect(await migrate(volume, { script: "back.sh" })).toMatchObject({
      status: 1,
      said: expect.stringContaining("Finish it first"),
    });
    await migrate(volume);
    await migrate(volume, { script: "back.sh" });
    expect(stateOf(`${volume.root}/data/setuid`)).toBe("982:977 4755");
    await migrate(volume);
    expectMigrated(volume);
  });

  test("refuses a journal that is not root's own directory", async () => {
    const volume = makeVolume();
    fs.symlinkSync(volume.base, `${volume.root}/.tfcheck-migration`);
    expect(await migrate(volume)).toMatchObject({ status: 1, said: expect.stringContaining("not root's directory") });
    expect(stateOf(`${volume.root}/data/prometheus`)).toBe("982:977 640");
  });

  const canMount = canMigrate && spawnSync("unshare", ["--mount", "mount", "--version"]).status === 0;
  test.runIf(canMount)("stays off another filesystem and its mount point", () => {
    const { base, root } = makeVolume();
    const steps = `mkdir "$1/other"; mount -t tmpfs -o uid=982,gid=977 none "$1/other"
      touch "$1/other/file"; chown 982:977 "$1/other/file"
      sync() { :; }; export -f sync; bash "$0" "$1" >&2; stat -c %u:%g "$1/other" "$1/other/file" "$1/data"`;
    const { stdout } = spawnSync("unshare", ["--mount", "bash", "-ec", steps, `${base}/migrate.sh`, root], {
      encoding: "utf8",
    });
    expect(stdout).toBe("982:977\n982:977\n984:979\n");
  });
});
