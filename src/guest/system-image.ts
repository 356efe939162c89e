import type { Instance } from "../model/model.js";
import { Unknown } from "../model/value.js";

export interface KnownSystem {
  readonly name: string;
  readonly reader: "cloud-init" | "Ignition";
  /** The one Ignition spec that it accepts, where that is known. */
  readonly spec?: number | undefined;
  /** Whether a manifest says so, rather than only the image's name. */
  readonly proven: boolean;
}

export const FEDORA_COREOS = "Fedora CoreOS";
const CLOUD_INIT_SYSTEMS = /^(ubuntu|debian|rocky|almalinux|amzn|ol)$/;

/** What the machine's image is, where that decides which user data it can read. */
export function systemOf({ image, manifests: { after: manifest } }: Instance): KnownSystem | undefined {
  const { id, variant, version = "" } = manifest?.os ?? {};
  if (id === "rhcos")
    return { name: "RHCOS", reader: "Ignition", spec: /^4\.[1-5]$/.test(version) ? 2 : undefined, proven: true };
  if (id && CLOUD_INIT_SYSTEMS.test(id)) return { name: id, reader: "cloud-init", proven: true };
  const names = `${image.after instanceof Unknown ? "" : image.after.name} ${manifest?.name}`;
  const named = /(^|[^a-z])(fcos|fedora[-_ ]?core[-_ ]?os)(?![a-z])/i.test(names);
  const proven = id === "fedora" && (variant === "coreos" || named);
  return proven || (named && !id) ? { name: FEDORA_COREOS, reader: "Ignition", spec: 3, proven } : undefined;
}
