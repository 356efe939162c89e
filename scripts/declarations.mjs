// Adds to dist/types the type declarations that the library's entry point reaches, and no others.
// Usage: node scripts/declarations.mjs [DIRECTORY]
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

const RELATIVE_IMPORT = /(?:from |import\()"(\.[^"]*)\.js"/g;

const root = fileURLToPath(new URL("..", import.meta.url));
const directory = path.resolve(process.argv[2] ?? path.join(root, "dist"));
const emitted = mkdtempSync(path.join(tmpdir(), "tfcheck-types-"));

try {
  const tsc = path.join(root, "node_modules/typescript/bin/tsc");
  const flags = ["--declaration", "--emitDeclarationOnly", "--noCheck", "--outDir", emitted];
  execFileSync(process.execPath, [tsc, ...flags], { cwd: root, stdio: "inherit" });
  const needed = new Set(["src/index.d.ts"]);
  for (const file of needed) {
    cpSync(path.join(emitted, file), path.join(directory, "types", file));
    for (const [, target] of readFileSync(path.join(emitted, file), "utf8").matchAll(RELATIVE_IMPORT))
      needed.add(path.posix.join(path.posix.dirname(file), `${target}.d.ts`));
  }
} finally {
  rmSync(emitted, { recursive: true, force: true });
}
