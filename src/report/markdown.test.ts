import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { distinctFindings, finding, fullReport, HOSTILE_TEXTS, reportOf, undecided } from "../../test/reports.js";
import { MAX_COMMENT_BYTES, markdown } from "./markdown.js";
import { code, prose } from "./markup.js";

const parser = new MarkdownIt({ html: true });
/** The kinds of element in a document, apart from those that only hold text. */
const structure = (text) =>
  parser
    .parse(text, {})
    .flatMap((token) => [token, ...(token.children ?? [])])
    .map(({ type }) => type)
    .filter((type) => !["text", "code_inline", "fence"].includes(type));

test.each(HOSTILE_TEXTS)("%j adds no element", (hostile) => {
  const render = (text) => markdown(fullReport(text), { inputs: ["a", "b"], verbose: true });
  const plain = hostile.includes("\n") ? "x\nx" : "x";
  expect(structure(render(hostile))).toEqual(structure(render(plain)));
});

test.each(["a_b __c__ *d* `e` <f> [g](h) &amp; \\ | $x$ #1", "12. x", "- x", "+ x", "---"])(
  "%j reads as written",
  (text) => {
    const html = parser.utils.escapeHtml(text);
    expect(parser.render(`- ${prose(text)}`)).toBe(`<ul>\n<li>${html}</li>\n</ul>\n`);
    expect(parser.renderInline(code(text))).toBe(`<code>${html}</code>`);
  },
);

test("a mention notifies no one, and an SSH address is left alone", () => {
  expect(prose("ask @ops/admins about git@example.org")).toBe("ask `@ops/admins` about git@example.org");
});

test("text to paste is a code block, and a long one starts closed", () => {
  const render = (fix) => markdown(reportOf({ findings: [finding({ fix })] }), {});
  expect(render("Add this:\nport = 22")).toContain("**Fix:** Add this:\n\n```text\nport = 22\n```");
  expect(render(`Run this:${"\nstep".repeat(40)}`)).toMatch(
    /<details><summary>40 lines<\/summary>\n\n```text\n(step\n){40}```/,
  );
});

test("a large report fits a comment, keeps its totals and what was unchecked, and counts what it left out", () => {
  const output = markdown(reportOf({ findings: distinctFindings(5000), unchecked: [undecided()] }), {});
  expect(Buffer.byteLength(output)).toBeLessThanOrEqual(MAX_COMMENT_BYTES);
  expect(output).toContain("5000 errors");
  expect(output).toContain("network site is outside the plan");
  expect(output).toContain(`**${5000 - output.match(/^#### /gm).length} more did not fit here.**`);
});

test("one enormous finding does not push out the others", () => {
  const findings = [finding({ fix: `Run:${"\nstep".repeat(20_000)}` }), finding({ message: "The small one." })];
  const output = markdown(reportOf({ findings }), {});
  expect(output).toContain("The small one.");
  expect(output).toContain("**1 more did not fit here.**");
});
