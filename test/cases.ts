import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { CASES } from "./harness.js";

const FLAGS = {
  source: { type: "string" },
  "no-source": { type: "boolean" },
  config: { type: "string" },
  images: { type: "string", multiple: true },
  var: { type: "string", multiple: true },
  all: { type: "boolean" },
  "require-ansible-init": { type: "boolean" },
  "fail-on": { type: "string" },
};

function optionsOf(cwd, args) {
  const { values, positionals } = parseArgs({ args, options: FLAGS, allowPositionals: true });
  const variables = values.var?.map((text) => ({ name: text.split("=")[0], value: text.slice(text.indexOf("=") + 1) }));
  const { config, images, all } = values;
  const source = values["no-source"] ? false : values.source;
  const requireAnsibleInit = values["require-ansible-init"];
  return { cwd, inputs: positionals, env: {}, source, config, images, all, variables, requireAnsibleInit };
}

/** Every folder of testdata/cases, with its expectations and the options that its arguments stand for. */
export const cases = readdirSync(CASES)
  .filter((name) => existsSync(path.join(CASES, name, "expect.json")))
  .map((name) => {
    const directory = path.join(CASES, name);
    const expected = JSON.parse(readFileSync(path.join(directory, "expect.json"), "utf8"));
    const options = optionsOf(directory, expected.args ?? ["plan.json"]);
    const planFile = options.inputs[0].endsWith(".json") ? path.join(directory, options.inputs[0]) : undefined;
    return { name, directory, expected, options, planFile };
  });
