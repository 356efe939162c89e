// Where a collection comes from: URLs, scp-style git addresses and paths.
import type { Endpoint } from "../../model/boot.js";
import { hasHole, holesIn, splitAtHoles } from "../../model/holes.js";
import { own } from "../../support/collections.js";

const DEFAULT_PORTS: Record<string, number> = { https: 443, http: 80, ssh: 22, git: 9418, ftp: 21 };

export const isHttpUrl = (location: string) => /^https?:/i.test(location);
export const hasGitPrefix = (location: string) => /^git[+@]/.test(location);
export const isPath = (location: string) => /^(?:\.{0,2}\/|~|file:)/.test(location);

/** `[git+]URL[#subdir][,ref]` */
export function splitGitLocation(location: string): { url: string; subdirectory?: string; ref?: string } {
  const [address = "", ...ref] = location.replace(/^git\+/, "").split(",");
  const [url = "", subdirectory] = address.split("#");
  return { url, subdirectory, ref: ref.length > 0 ? ref.join(",") : undefined };
}

export function endsInDotGit(location: string): boolean {
  return /^[^/]*\/\/[^/]*\/[^?]*\.git\/?$/.test(splitGitLocation(location).url);
}

/** Equal for the ways of writing one location: with or without `git+`, a login, a ref, a query or `.git`. */
export function identityOf(location: string): string {
  const { url, subdirectory = "" } = splitGitLocation(location);
  const [address = ""] = url.split("?", 1);
  const repository = address.replace(/^([^/@]*\/\/)?[^/]*@/, "$1").replace(/(?:\.git)?\/?$/, "");
  const within = subdirectory.split("/").filter(Boolean).join("/");
  return within ? `${repository}#${within}` : repository;
}

/** Undefined for a local path, and for text that names no host. */
export function endpointOf(url: string): Endpoint | undefined {
  const [, scheme, authority] = /^([a-z][a-z+]*):\/\/([^/?#]+)/i.exec(url) ?? [];
  if (scheme === undefined || authority === undefined) {
    const host = isPath(url) ? undefined : /^(?:[^/@:]*@)?(\[[^\]]*\]|[^/:@]+):(?!\/\/)/.exec(url)?.[1];
    return host === undefined ? undefined : endpoint(host, [22]);
  }
  const address = authority.slice(authority.lastIndexOf("@") + 1);
  const [, host = address, port] = /^(\[[^\]]*\]|[^:]*):(.+)$/.exec(address) ?? [];
  if (port !== undefined) return endpoint(host, /^\d+$/.test(port) ? [Number(port)] : []);
  // An unknown variable may bring a port of its own; another resource's address does not.
  const mayHidePort = hasHole(host) && splitAtHoles(host).at(-1) === "" && !holesIn(host).at(-1)?.reference;
  const usual = own(DEFAULT_PORTS, scheme.toLowerCase());
  return scheme === "file" ? undefined : endpoint(host, usual === undefined || mayHidePort ? [] : [usual]);
}

function endpoint(host: string, ports: readonly number[]): Endpoint {
  return { host: host.replace(/^\[|\]$/g, ""), ports, protocol: "tcp" };
}
