import { setFlagsFromString } from "node:v8";
import { run } from "./program.js";

// The HCL parser runs too briefly to repay V8 for optimising its WebAssembly.
setFlagsFromString("--no-wasm-dynamic-tiering");
setFlagsFromString("--no-wasm-tier-up");

// A reader that has seen enough, such as `head`, closes the pipe. That changes no verdict.
for (const stream of [process.stdout, process.stderr])
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") process.exitCode = 2;
  });

await run(process.argv.slice(2));
