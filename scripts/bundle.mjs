// Builds the JavaScript in dist/ from our own code; dependencies stay external.
// The output is committed, so it holds nothing that depends on the machine or the time.
// Usage: node scripts/bundle.mjs [DIRECTORY]
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { precompileValidators } from "./precompile-validators.mjs";

const ENTRY_POINTS = { cli: "src/cli/main.ts", action: "src/action/main.ts", index: "src/index.ts" };
const HASHED_NAME = /part-[A-Z0-9]{8}\.js/g;

const root = fileURLToPath(new URL("..", import.meta.url));
const directory = path.resolve(process.argv[2] ?? path.join(root, "dist"));

const { outputFiles, metafile } = await build({
  absWorkingDir: root,
  entryPoints: ENTRY_POINTS,
  outdir: "dist",
  chunkNames: "part-[hash]",
  bundle: true,
  splitting: true,
  packages: "external",
  platform: "node",
  format: "esm",
  target: "node20",
  plugins: [precompileValidators],
  metafile: true,
  write: false,
});

/** A part is named after the last module in it, not its hash, so that a change is an edit in git and not a new file. */
function stableName({ entryPoint, inputs }) {
  const modules = Object.keys(inputs);
  if (modules.length === 0 && !entryPoint) return "runtime.js";
  const stem = (modules.at(-1) ?? entryPoint).replace(/^src\/|(\/index)?\.\w+$/g, "").replaceAll("/", "-");
  return modules.length > 0 ? `${stem}.js` : `${stem}-exports.js`;
}

const names = new Map(
  Object.entries(metafile.outputs).map(([file, output]) => {
    const name = path.basename(file);
    return [name, name.match(HASHED_NAME) ? stableName(output) : name];
  }),
);
if (new Set(names.values()).size < names.size) throw new Error(`two parts share a name: ${[...names.values()]}`);

rmSync(directory, { recursive: true, force: true });
mkdirSync(directory, { recursive: true });
for (const file of outputFiles) {
  const text = file.text.replace(HASHED_NAME, (name) => names.get(name));
  writeFileSync(path.join(directory, names.get(path.basename(file.path))), text);
}
