import { createRequire } from "node:module";

const bundle = createRequire(import.meta.url)("./tfcheck.cjs");
await bundle.action();
