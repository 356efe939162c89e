// Compares tfcheck's verdict on every cloud-config and Ignition fixture with the guests' own validators.
// Prints each difference, and exits 1 if docs/guest.md does not name it. See that page for the setup.
import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";
import { build } from "esbuild";
import { parse } from "yaml";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const WORK = path.join(ROOT, "node_modules/.cache/compare-validators");
const VALIDATORS = {
  "cloud-config": [process.env.CLOUD_INIT ?? "cloud-init", "schema", "--config-file"],
  ignition: ["ignition-validate"],
};

async function loadSource() {
  const outfile = path.join(WORK, "source.mjs");
  const modules = ["engine/judge", "guest/user-data", "guest/timeline", "guest/cloud-init/parts", "model/holes"];
  const contents = modules.map((name) => `export * from "./src/${name}.ts";`).join("\n");
  await build({
    stdin: { contents, resolveDir: ROOT },
    bundle: true,
    format: "esm",
    platform: "node",
    packages: "external",
    outfile,
  });
  return import(pathToFileURL(outfile));
}

mkdirSync(WORK, { recursive: true });
const { judge, playUserData, splitAtHoles, splitIntoParts, Timeline } = await loadSource();

/** The validators read neither MIME nor scripts, so a multipart gives its cloud-config parts. */
function documentsIn(content) {
  const text = content instanceof Uint8Array ? gunzipSync(content).toString() : content;
  if (typeof text !== "string" || /^\s*(#!|$)/.test(text)) return [];
  const filled = splitAtHoles(text).join("unknown");
  if (/^(\{|variant:)/.test(filled)) return [{ format: "ignition", text: filled }];
  if (!/mime-version:/i.test(filled)) return [{ format: "cloud-config", text: filled }];
  const parts = splitIntoParts(new Timeline(), filled).filter(({ type }) => type === "text/cloud-config");
  return parts.map((part) => ({ format: "cloud-config", text: part.text }));
}

async function fromCase(name) {
  const cwd = path.join(ROOT, "testdata/cases", name);
  const { args = ["plan.json"] } = JSON.parse(readFileSync(path.join(cwd, "expect.json"), "utf8"));
  const [{ model }] = await judge(args[0], {
    cwd,
    source: args.includes("--source") ? args[args.indexOf("--source") + 1] : undefined,
    env: {},
  });
  const configs = model.clusterObjects.flatMap(
    ({ body }) => (typeof body === "string" ? parse(body) : body)?.spec?.config ?? [],
  );
  const contents = [
    ...model.instances.map(({ userData }) => userData.content),
    ...configs.map((config) => JSON.stringify(config)),
  ];
  return contents.flatMap(documentsIn).map((document) => ({ ...document, name }));
}

async function fixtures() {
  const found = Object.keys(VALIDATORS).flatMap((format) => {
    const folder = path.join(ROOT, "testdata/guest", format);
    return readdirSync(folder).map((file) => ({
      format,
      name: `${format}/${file}`,
      text: readFileSync(path.join(folder, file), "utf8"),
    }));
  });
  for (const name of readdirSync(path.join(ROOT, "testdata/cases"))) found.push(...(await fromCase(name)));
  return [...new Map(found.toReversed().map((fixture) => [fixture.text, fixture])).values()].reverse();
}

function theyAccept({ format, text }) {
  const file = path.join(WORK, "document");
  writeFileSync(file, text);
  const [program, ...args] = VALIDATORS[format];
  const { status, error, stderr } = spawnSync(program, [...args, file], { encoding: "utf8" });
  if (error || /ModuleNotFoundError/.test(stderr))
    throw new Error(`cannot run ${program}: ${error?.message ?? stderr}`);
  return status === 0;
}

function weAccept({ text }) {
  const { defects } = playUserData(text, { guestDecodesBase64: false });
  return !defects.some(({ kind, message, severity }) => kind !== "dropped" && message && severity !== "note");
}

const page = readFileSync(path.join(ROOT, "docs/guest.md"), "utf8");
const all = await fixtures();
for (const format of Object.keys(VALIDATORS)) {
  const documents = all.filter((fixture) => fixture.format === format);
  const differing = documents.filter((fixture) => theyAccept(fixture) !== weAccept(fixture));
  console.log(`${format}: ${documents.length - differing.length} of ${documents.length} distinct documents agree`);
  for (const fixture of differing) {
    const explained = page.includes(`\`${fixture.name}\``);
    console.log(
      `  ${fixture.name}: only ${weAccept(fixture) ? "tfcheck" : "the validator"} accepts it${explained ? "" : " (UNEXPLAINED)"}`,
    );
    if (!explained) process.exitCode = 1;
  }
}
