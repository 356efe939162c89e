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
