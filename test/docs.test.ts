import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { generatePages } from "../scripts/docs.mjs";
import { LAUNCHER, tfcheck } from "./command.js";
import { ROOT } from "./harness.js";

const read = (page) => readFileSync(path.join(ROOT, page), "utf8");
const PAGES = ["README.md", ...readdirSync(path.join(ROOT, "docs")).map((name) => `docs/${name}`)];
const withoutCode = (page) => read(page).replace(/^(`{3,})[\s\S]*?^\1$/gm, "");

test("generated output is current", () => {
  for (const [page, text] of generatePages(LAUNCHER)) expect(read(page), `${page} needs "npm run docs"`).toBe(text);
});

test.each(PAGES)("the links in %s lead somewhere", (page) => {
  const links = [...withoutCode(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)];
  const broken = links.filter(([, file, anchor]) => {
    const target = file ? path.join(path.dirname(page), file) : page;
    if (!existsSync(path.join(ROOT, target))) return true;
    const slugOf = (heading) =>
      heading
        .toLowerCase()
        .replace(/^#+ |[^\w -]/g, "")
        .replaceAll(" ", "-");
    return anchor && !(withoutCode(target).match(/^#+ .*/gm) ?? []).map(slugOf).includes(anchor);
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test("every option of a check is documented", () => {
  const options = tfcheck(["help", "check"]).stdout.match(/(?<=^ {2})--[\w-]+/gm);
  expect(options.length).toBeGreaterThan(15);
  expect(options.filter((option) => !read("docs/cli.md").includes(`\`${option}`))).toEqual([]);
});

test("every input and output of the Action is documented", () => {
  const { inputs, outputs } = parse(read("action.yml"));
  expect(Object.keys({ ...inputs, ...outputs }).filter((name) => !read("docs/ci.md").includes(`\`${name}\``))).toEqual(
    [],
  );
});

test("the plugin on the page is the one in examples/", () => {
  expect(read("docs/library.md")).toContain(read("examples/plugin/site-rules.mjs"));
});
