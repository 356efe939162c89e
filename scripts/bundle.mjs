// Builds dist/. Usage: node scripts/bundle.mjs [DIRECTORY]
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));
const directory = path.resolve(process.argv[2] ?? path.join(root, "dist"));

const { outputFiles, metafile } = await build({
  absWorkingDir: root,
  entryPoints: { cli: "src/cli/main.ts" },
  outdir: "dist",
  chunkNames: "part-[hash]",
  bundle: true,
  splitting: true,
  packages: "external",
  platform: "node",
  format: "esm",
  target: "node20",
  metafile: true,
  write: false,
});

rmSync(directory, { recursive: true, force: true });
mkdirSync(directory, { recursive: true });
for (const file of outputFiles) writeFileSync(path.join(directory, path.basename(file.path)), file.text);
void metafile;
