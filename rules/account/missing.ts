import { WRITE_FILES } from "../../src/guest/cloud-init/write-files.js";
import { machineConfigsOf } from "../../src/guest/ignition/machine-config.js";
import { FEDORA_COREOS, systemOf } from "../../src/guest/system-image.js";
import type { Boot } from "../../src/model/boot.js";
import { hasHole } from "../../src/model/holes.js";
import type { Manifest } from "../../src/model/manifest.js";
import type { Instance } from "../../src/model/model.js";
import { defineRule, type Verdict } from "../../src/model/rule.js";
import { Unknown } from "../../src/model/value.js";
import { own } from "../../src/support/collections.js";
import { type Account, Ledger, type Use } from "./ledger.js";
import { DEFAULT_USERS, isStock } from "./stock.js";

const KUBE_CERT: Account = { type: "group", name: "kube-cert" };
const NO_MANIFEST = "The image has no manifest to show whether it has the account: make one with `tfcheck image scan`.";

function inImage(account: Account, manifest: Manifest | undefined, reader: Boot["reader"]): boolean {
  if (!manifest) return isStock(account, reader);
  return (
    account.name === "root" ||
    own<object>(account.type === "user" ? manifest.users : manifest.groups, account.name) !== undefined
  );
}

function howToCreate({ type, name }: Account, reader: Boot["reader"]): string {
  const ignition = `add { "name": "${name}", "system": true } to passwd.${type}s in the Ignition config`;
  const cloudConfig = `add ${name} to ${type}s in cloud-config`;
  return reader === "Ignition" ? ignition : reader ? cloudConfig : `${cloudConfig}, or ${ignition}`;
}

function fixFor(use: Use, createdLater: boolean, reader: Boot["reader"]): string {
  const inBootcmd = `run \`${use.type}add -r ${use.name}\` in bootcmd`;
  if (use.step.stage === WRITE_FILES)
    return createdLater
      ? `Set defer: true on the entry, so that it is written after users and packages, or ${inBootcmd}.`
      : `Set defer: true on the entry and, unless a package creates the ${use.type}, ${howToCreate(use, reader)}.`;
  return createdLater
    ? `Create the ${use.type} before it is used.`
    : `Create the ${use.type}: ${howToCreate(use, reader)}.`;
}

function describe({ step, type, name }: Use): string {
  if (step.kind === "write") return `${step.stage} gives ${step.path} to the ${type} ${name}`;
  return `${step.stage} puts ${step.kind === "account" ? `the user ${step.name}` : "a user"} in the group ${name}`;
}

function consequence({ step }: Use): string[] {
  if (step.stage === WRITE_FILES)
    return ["write_files stops at an unknown owner, so the entries after it are not written."];
  return step.stage === "Ignition" ? ["Ignition stops the boot at an unknown user or group."] : [];
}

/** Why an account that nothing visibly creates in time may exist all the same. */
function doubtAbout(ledger: Ledger, at: number): string | undefined {
  const opaque = ledger.opaqueBefore(at);
  return ledger.boot.gaps[0]?.reason ?? (opaque && `${opaque.stage} may create it`);
}

function judgeUse(use: Use, ledger: Ledger, manifest: Manifest | undefined): Verdict | undefined {
  const { step, type, name } = use;
  const { reader } = ledger.boot;
  const creation = ledger.creation(use);
  const isDefaultUser = reader === "cloud-init" && DEFAULT_USERS.has(name);
  const beforeUsers = step.stage === WRITE_FILES || step.stage === "bootcmd";
  if ((creation && creation.at < use.at) || inImage(use, manifest, reader) || (isDefaultUser && !beforeUsers))
    return undefined;
  if (step.certainty === "tolerated") return undefined;

  const scripted = step.kind === "write" && step.scripted;
  const doubt = hasHole(name)
    ? "its name is not known yet"
    : (doubtAbout(ledger, use.at) ?? (step.certainty === "conditional" ? "that step may not run" : undefined));
  if (doubt) return { step, unchecked: `${describe(use)}, and whether it exists is not known: ${doubt}` };
  if (scripted && !manifest && !creation)
    return { step, unchecked: `${describe(use)}; a manifest of the image would show whether it exists` };

  const later = creation?.step.stage ?? (isDefaultUser ? "cloud-init users" : undefined);
  const absence = manifest
    ? `which neither the image ${manifest.name} nor the user data creates`
    : "which the user data does not create";
  return {
    step,
    subject: `${type} ${name}`,
    severity: manifest || creation ? "error" : "warning",
    message: `${describe(use)}, ${later ? `which ${later} creates only later` : absence}.`,
    evidence: [...consequence(use), ...(manifest || creation ? [] : [NO_MANIFEST])],
    fix: fixFor(use, later !== undefined, reader),
  };
}

/** One verdict for each account, at the first use that has one. */
function judgeUses(ledger: Ledger, manifest: Manifest | undefined): Map<string, Verdict> {
  const verdicts = new Map<string, Verdict>();
  for (const use of ledger.uses) {
    const key = `${use.type} ${use.name}`;
    // A user's own group comes with the user, so it is no second fault.
    if (verdicts.has(key) || (use.type === "group" && verdicts.has(`user ${use.name}`))) continue;
    const verdict = judgeUse(use, ledger, manifest);
    if (verdict) verdicts.set(key, verdict);
  }
  return verdicts;
}

function judgeNeed(account: Account, ledger: Ledger, instance: Instance): Verdict | undefined {
  const { type, name } = account;
  const { boot, manifests } = instance;
  const reader = boot.reader ?? systemOf(instance)?.reader;
  if (ledger.creation(account) || inImage(account, manifests.after, reader)) return undefined;
  if (reader !== "Ignition" && DEFAULT_USERS.has(name)) return undefined;
  const rejected = boot.defects.some((defect) => defect.kind === "invalid" && "message" in defect && !defect.severity);
  const doubt = rejected ? "the user data is invalid" : doubtAbout(ledger, boot.steps.length);
  if (doubt) return { unchecked: `whether the needed ${type} ${name} will exist is not known: ${doubt}` };
  const absence = manifests.after
    ? `neither the image ${manifests.after.name} nor the user data creates it`
    : "the user data does not create it";
  return {
    subject: `${type} ${name}`,
    severity: manifests.after ? "error" : "warning",
    message: `Provisioning needs the ${type} ${name} (needs, in tfcheck.yaml), but ${absence}.`,
    evidence: manifests.after ? [] : [NO_MANIFEST],
    fix: `Create the ${type}: ${howToCreate(account, reader)}.`,
    site: instance.userData.content === null ? instance.image.site : instance.userData.site,
  };
}

/** Kubespray skips the role that creates kube-cert on Fedora CoreOS, and some of its tasks still use the group. */
function kubesprayNote(instance: Instance, ledger: Ledger): Verdict | undefined {
  const entries = instance.metadata?.entries;
  const groups = entries instanceof Unknown ? undefined : own(entries, "kubespray_groups");
  if (!groups || (!hasHole(groups) && !/etcd|kube.|k8s.cluster/.test(groups))) return undefined;
  if (
    systemOf(instance)?.name !== FEDORA_COREOS ||
    ledger.creation(KUBE_CERT) ||
    inImage(KUBE_CERT, instance.manifests.after, "Ignition")
  )
    return undefined;
  return {
    subject: "group kube-cert",
    severity: "note",
    message:
      "This Kubespray node runs Fedora CoreOS, which has no group kube-cert, and Kubespray does not create it there.",
    evidence: [
      'Its tasks for Cinder, Azure and GCP CSI, external cloud providers and kube_encrypt_secret_data then fail with "failed to look up group".',
    ],
    fix: `Set kube_cert_group: root in the inventory, or ${howToCreate(KUBE_CERT, "Ignition")}.`,
    site: instance.image.site,
  };
}

export default defineRule({
  id: "account/missing",
  summary: "A user or group is used before, or without, being created.",
  severity: "error",
  *check(instance) {
    const { boot, expects, manifests, userData } = instance;
    const ledger = new Ledger(boot);
    const verdicts = judgeUses(ledger, manifests.after);
    for (const verdict of verdicts.values()) yield { ...verdict, site: userData.site };
    for (const type of ["user", "group"] as const) {
      for (const name of expects.needs[`${type}s`]) {
        const verdict = verdicts.has(`${type} ${name}`) ? undefined : judgeNeed({ type, name }, ledger, instance);
        if (verdict) yield verdict;
      }
    }
    const covered = verdicts.has("group kube-cert") || expects.needs.groups.includes(KUBE_CERT.name);
    const note = covered ? undefined : kubesprayNote(instance, ledger);
    if (note) yield note;
  },
  *checkResources(model) {
    for (const { boot, object } of machineConfigsOf(model)) {
      const { address, changes, site } = object;
      const fix = "A MachineConfig cannot create accounts: use one that the nodes have, such as root or core.";
      for (const verdict of judgeUses(new Ledger(boot), undefined).values())
        yield { ...verdict, fix, evidence: [], address, changes, site };
    }
  },
});
