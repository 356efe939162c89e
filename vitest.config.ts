import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{src,rules,test}/**/*.test.ts"],
    globalSetup: "test/global-setup.ts",
    testTimeout: 60_000,
    // Starting the HCL parser's WebAssembly once a worker, not once a file, saves most of the run.
    isolate: false,
  },
});
