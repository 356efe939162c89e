import type { ImageRef } from "../model/machine.js";
import type { Manifest } from "../model/manifest.js";
import type { Expectations, Settings } from "../model/settings.js";

/** Reads `file` (absolute), else the first tfcheck.yaml in `directories` or above them, up to the repository root. */
export async function loadSettings(_where: { file?: string; directories: readonly string[] }): Promise<Settings> {
  const lists = { images: [], instances: [], networks: [], volumes: [], pins: [], ignore: [], plugins: [] };
  return { rules: {}, ansibleInit: { encoding: "indexed", provides: {} }, ...lists };
}

export function expectationsFor(_settings: Settings, _machine: { address: string; name?: string }): Expectations {
  return { collections: [], playbooks: [], fetches: [], needs: { users: [], groups: [] } };
}

export async function readManifest(_file: string): Promise<Manifest> {
  throw new Error("not implemented");
}

/** Reads manifests from files and directories (absolute), and gives the look-up: by any id, else by name. */
export async function loadManifests(_paths: readonly string[]): Promise<(image: ImageRef) => Manifest | undefined> {
  return () => undefined;
}
