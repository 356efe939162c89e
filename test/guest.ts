import { playUserData } from "../src/guest/user-data.js";
import { hole, symbol } from "../src/model/holes.js";
import { Unknown } from "../src/model/value.js";
import { checkHcl } from "./harness.js";

export const UNKNOWN = hole(new Unknown("var.extra is not set"));
export const ADDRESS = hole(symbol({ address: "openstack_networking_port_v2.master", path: ["all_fixed_ips", 0] }));

export const play = (content, guestDecodesBase64 = false) => playUserData(content, { guestDecodesBase64 });
export const script = (text) => play(`#!/bin/bash\n${text}\n`);
export const stepsOf = (boot, kind) => boot.steps.filter((step) => step.kind === kind);
export const messagesOf = (boot) => boot.defects.flatMap((defect) => defect.message ?? []);

export const cloudConfig = (config) => `#cloud-config\n${JSON.stringify(config)}\n`;
export const ignition = (sections, version = "3.3.0") =>
  JSON.stringify({ ...sections, ignition: { version, ...sections.ignition } });

/** Each part is its text, or its text and then its headers. */
export function multipart(...parts) {
  const bodies = parts.map((part) => {
    const [text, ...headers] = [part].flat();
    return `--B\r\n${headers.map((header) => `${header}\r\n`).join("")}\r\n${text}\r\n`;
  });
  return `Content-Type: multipart/mixed; boundary="B"\nMIME-Version: 1.0\r\n\r\n${bodies.join("")}--B--\r\n`;
}

/** Checks instances, given as their user data by name. `@unknown@` in it is the value of an unset variable. */
export function checkGuests(userData, { image = "base", manifest, settings, metadata = {} } = {}) {
  const named = Object.entries(typeof userData === "string" ? { node: userData } : userData);
  const instances = named.map(
    ([name]) => `resource "openstack_compute_instance_v2" "${name}" {
      name       = "${name}"
      image_name = "${image}"
      metadata   = ${JSON.stringify(metadata)}
      user_data  = templatefile("${name}.tftpl", { extra = var.extra })
    }\n`,
  );
  return checkHcl({
    "main.tf": `variable "extra" {}\n${instances.join("")}`,
    ...Object.fromEntries(named.map(([name, text]) => [`${name}.tftpl`, text.replaceAll("@unknown@", "${extra}")])),
    ...(settings && { "tfcheck.json": settings }),
    ...(manifest && { ".tfcheck/images/image.json": { version: 1, name: image, users: {}, groups: {}, ...manifest } }),
  });
}

/** Checks MachineConfigs, each given as its name, role and Ignition config. */
export function checkMachineConfigs(...configs) {
  const resources = configs.map(([name, role, config]) => {
    const metadata = { name, labels: { "machineconfiguration.openshift.io/role": role } };
    const manifest = { kind: "MachineConfig", metadata, spec: { config: JSON.parse(config) } };
    return `resource "kubernetes_manifest" "mc_${name}" {\n  manifest = ${JSON.stringify(manifest)}\n}\n`;
  });
  return checkHcl(resources.join(""));
}
