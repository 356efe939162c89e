import { createRequire } from "node:module";
import path from "node:path";

// A package can name itself, which finds its root from the source and from the bundle alike.
const MANIFEST = "tfcheck/package.json";
const require = createRequire(import.meta.url);

export function packageFile(name: string): string {
  return path.join(path.dirname(require.resolve(MANIFEST)), name);
}

export function packageManifest(): { version: string; dependencies: Record<string, string> } {
  return require(MANIFEST);
}
