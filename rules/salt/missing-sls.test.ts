import { expect, test } from "vitest";
import { checkGuests, cloudConfig } from "../../test/guest.js";
import { findingsOf, outcomeOf } from "../../test/harness.js";

const RULE = "salt/missing-sls";
const ROOTS = "file_roots: {base: [/srv/site]}\n";
const schedule = (job = "function: state.orchestrate, args: [orch.nightly]") => `schedule: {nightly: {${job}}}\n`;

const MASTER = { "/etc/salt/master.d/site.conf": ROOTS, "/srv/site/orch/nightly.sls": "a: test.nop" };
const BOTH = { ...MASTER, "/etc/salt/minion": "id: salt-1\nmaster: 127.0.0.1\n" };
const pillar = (target, content = schedule()) => ({
  "/srv/pillar/top.sls": `base: {'${target}': [jobs]}`,
  "/srv/pillar/jobs.sls": content,
});
const INCIDENT = { ...BOTH, ...pillar("salt-*") };

const HIGHSTATE = "salt-call --local state.apply";
const top = (root, names, target = "*") => ({
  "/etc/salt/minion_id": "db",
  [`${root}/top.sls`]: `base: {'${target}': [${names}]}`,
  [`${root}/a.sls`]: "a: test.nop",
});

const userData = (files, ...runcmd) =>
  cloudConfig({ write_files: Object.entries(files).map(([path, content]) => ({ path, content })), runcmd });

test.each([
  ["a pillar schedule on a minion without the roots", "error", INCIDENT],
  ["a pillar for another minion", "clean", { ...BOTH, ...pillar("web-*") }],
  ["a pillar matched by grain", "unchecked", { ...BOTH, ...pillar("G@role:salt") }],
  ["a templated pillar", "unchecked", { ...BOTH, ...pillar("*", `{% if a %}\n${schedule()}{% endif %}`) }],
  [
    "a disabled job",
    "clean",
    { ...BOTH, ...pillar("*", schedule("function: state.orchestrate, args: [a], enabled: false")) },
  ],
  [
    "saltutil.runner",
    "clean",
    {
      ...BOTH,
      ...pillar("*", schedule("function: saltutil.runner, args: [state.orch], kwargs: {mods: orch.nightly}")),
    },
  ],
  ["a minion's own schedule", "error", { ...BOTH, "/etc/salt/minion.d/a.conf": schedule() }],
  [
    ".d files whose roots unite",
    "clean",
    { ...INCIDENT, "/etc/salt/minion.d/a.conf": ROOTS, "/etc/salt/minion.d/b.conf": "file_roots: {base: [/b]}" },
  ],
  [
    "a .d file that replaces the main file's roots",
    "error",
    {
      ...INCIDENT,
      "/etc/salt/minion": `id: salt-1\n${ROOTS}`,
      "/etc/salt/minion.d/b.conf": "file_roots: {base: [/b]}",
    },
  ],
  ["an unknown configuration file", "unchecked", { ...INCIDENT, "/etc/salt/minion.d/a.conf": "@unknown@" }],
  ["roots that a clone fills", "unchecked", INCIDENT, "git clone https://a.org/x /srv/salt"],
  ["salt-run", "clean", BOTH, "salt-run state.orch orch.nightly"],
  ["salt-call state.orchestrate", "error", BOTH, "salt-call state.orchestrate orch.nightly"],
  ["the alias that minions lack", "error", BOTH, "salt-call state.orch orch.nightly"],
  ["salt-call state.apply", "clean", BOTH, "salt-call state.apply orch.nightly"],
  ["the same, with --local", "error", BOTH, "salt-call --local state.apply orch.nightly"],
  ["the same, with --file-root", "clean", BOTH, "salt-call --local --file-root /srv/site state.apply orch.nightly"],
  ["another environment", "error", BOTH, "salt-run state.orch orch.nightly saltenv=dev"],
  ["a misspelt name", "error", BOTH, "salt-run state.orch orch.nigthly"],
  [
    "init.sls in the default roots",
    "clean",
    { "/srv/salt/a/init.sls": "a: test.nop" },
    "salt-call --local state.apply a",
  ],
  ["a state that the image may hold", "unchecked", {}, "salt-call --local state.apply a"],
  ["a pillar whose Jinja only defines names", "error", { ...BOTH, ...pillar("*", `{% set a = 1 %}\n${schedule()}`) }],
  ["a pillar that is YAML only once rendered", "unchecked", { ...BOTH, ...pillar("*", `{{ a }}\n${schedule()}: [`) }],
  ["a pillar with no minion in sight", "unchecked", { ...MASTER, ...pillar("*") }],
  ["a minion known only by its package", "error", { ...MASTER, ...pillar("*") }, "apt-get install salt-minion"],
  ["a copy of the minion's key", "error", INCIDENT, "cp /root/key /etc/salt/pki/master/minions/salt-1"],
  ["a highstate", "clean", top("/srv/salt", "a"), HIGHSTATE],
  ["a highstate that lists an absent state", "error", top("/srv/salt", "a, b"), HIGHSTATE],
  ["the same, for another minion", "clean", top("/srv/salt", "b", "web*"), HIGHSTATE],
  ...["@unknown@", "base: @unknown@", "base: {'*': [@unknown@]}"].flatMap((text) => [
    [`the top file ${text}`, "unchecked", { ...top("/srv/salt", "a"), "/srv/salt/top.sls": text }, HIGHSTATE],
    [`the pillar top file ${text}`, "unchecked", { ...INCIDENT, "/srv/pillar/top.sls": text }],
  ]),
  ["a top file outside the roots", "error", top("/srv/states", "a"), HIGHSTATE],
  ["a highstate that the image may hold", "unchecked", {}, HIGHSTATE],
  ["a state written after its run", "error", {}, "salt-call --local state.apply a", "echo > /srv/salt/a.sls"],
  ["a master outside the plan", "unchecked", { "/etc/salt/minion": "master: a.org" }, "salt-call state.apply a"],
])("%s: %s", async (_, outcome, files, ...runcmd) => {
  expect(outcomeOf(await checkGuests(userData(files, ...runcmd)), RULE)).toBe(outcome);
});

test("the file that the fix proposes lets the minion find the state", async () => {
  const [{ fix }] = findingsOf(await checkGuests(userData(INCIDENT)), RULE);
  const [, path, content] = /add this to (\S+):\n(.*)/s.exec(fix);
  expect(outcomeOf(await checkGuests(userData({ ...INCIDENT, [path]: content })), RULE)).toBe("clean");
});

test("a master's pillar is judged on the minion that it reaches", async () => {
  const minion = cloudConfig({ salt_minion: { conf: { master: "control.example.org" } } });
  const report = await checkGuests({ control: userData({ ...MASTER, ...pillar("web*") }), web: minion });
  expect(findingsOf(report, RULE)).toMatchObject([{ address: "openstack_compute_instance_v2.web", severity: "error" }]);
});

test("a masterless salt_minion runs its highstate before runcmd", async () => {
  const runcmd = Object.entries(top("/srv/salt", "a")).map(([path, text]) => `echo "${text}" > ${path}`);
  const config = cloudConfig({ salt_minion: { conf: { file_client: "local" } }, runcmd });
  expect(outcomeOf(await checkGuests(config), RULE)).toBe("error");
});
