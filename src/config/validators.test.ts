import path from "node:path";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { precompileValidators } from "../../scripts/precompile-validators.mjs";
import { ROOT } from "../../test/harness.js";
import * as compiled from "./validators.js";

test("the precompiled validators need no ajv, and report what the compiled ones do", async () => {
  const entryPoints = [path.join(ROOT, "src/config/validators.ts")];
  const { outputFiles } = await build({ entryPoints, plugins: [precompileValidators], format: "esm", write: false });
  const [{ text }] = outputFiles;
  expect(text).not.toMatch(/\brequire\(|\bimport /);
  const precompiled = await import(`data:text/javascript;base64,${Buffer.from(text).toString("base64")}`);

  const data = { version: 2, rules: { a: "loud" }, volumes: [{ match: "" }], users: { a: { uid: -1 } } };
  for (const [name, validate] of Object.entries(compiled)) {
    expect([precompiled[name](data), validate(data)]).toEqual([false, false]);
    expect(precompiled[name].errors).toEqual(validate.errors);
  }
});
