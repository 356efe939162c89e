import { describe, expect, test } from "vitest";
import { evaluateHcl } from "../../test/hcl.js";

const lines = (...text) => `${text.join("\n")}\n`;

describe("place", () => {
  const main = lines(
    'resource "t" "a" { # é',
    '  name = "é" /* } */',
    "  disk {",
    "    gb = 1",
    "  }",
    '  dynamic "disk" {',
    "    for_each = [1]",
    "    content {",
    "      gb = [",
    "      ]",
    "    }",
    "  }",
    "}",
  );

  test.each([
    [[], [1, 1, 1, 17]],
    [["absent"], [1, 1, 1, 17]],
    [["name"], [2, 3, 2, 13]],
    [["disk"], [3, 3, 3, 7]],
    [
      ["disk", 0, "gb"],
      [4, 5, 4, 11],
    ],
    [
      ["disk", 1, "absent"],
      [6, 3, 6, 17],
    ],
    [
      ["disk", 1, "gb", 0],
      [9, 7, 10, 8],
    ],
  ])("of %j is %j", async (path, expected) => {
    const { line, column, endLine, endColumn } = (await evaluateHcl(main)).body("t.a").place(path);
    expect([line, column, endLine, endColumn]).toEqual(expected);
  });

  test("in JSON syntax, a lone block takes either path", async () => {
    const text = lines('{"resource": {"t": {', '"a": {', '"disk": {', '"gb": 1', "}}}}}");
    const { body, where } = await evaluateHcl({ "main.tf.json": text });
    expect([[], ["disk", 0, "gb"]].map((path) => where(body("t.a").place(path)))).toEqual([
      "main.tf.json:2",
      "main.tf.json:3",
    ]);
    expect(body("t.a").origins(["disk", 0, "gb"]).map(where)).toEqual(["main.tf.json:4"]);
  });
});

describe("origins", () => {
  const files = {
    "terraform.tfvars": lines(
      "nodes = {",
      "  a = {",
      '    image = "rocky"',
      "  }",
      "}",
      "plays = [",
      '  { name = "one", stage = "pre" },',
      '  { name = "two", stage = "pre" },',
      "]",
    ),
    "main.tf": lines(
      'variable "nodes" {}',
      'variable "plays" {}',
      'module "m" {',
      '  source   = "./m"',
      "  for_each = var.nodes",
      "  image    = each.value.image",
      "  extra = merge(local.plays, {",
      '    "é" = "x"',
      "  })",
      "}",
      "locals {",
      '  plays = merge([for i, p in var.plays : { for k, v in p : "${i}_${k}" => v if v != "two?" }]...)',
      "}",
      'resource "t" "out" { v = module.m["a"].flavor }',
    ),
    "m/main.tf": lines(
      'variable "image" {}',
      'variable "extra" {}',
      'variable "flavor" {',
      '  default = "small"',
      "}",
      'resource "t" "a" {',
      '  image    = true ? var.image : "other"',
      '  metadata = merge({ "é" = "early" }, var.extra)',
      '  groups = concat(["a"], [',
      '    "b",',
      "  ])",
      '  plain = "here"',
      "}",
      'output "flavor" { value = "${try(var.extra.none, var.flavor)}" }',
    ),
  };
  const node = 'module.m["a"].t.a';

  test.each([
    [node, ["plain"], []],
    [node, ["image"], ["main.tf:6", "main.tf:5", "terraform.tfvars:1", "terraform.tfvars:2", "terraform.tfvars:3"]],
    [node, ["metadata", "é"], ["main.tf:7", "main.tf:8"]],
    [node, ["metadata", "1_name"], ["main.tf:7", "main.tf:12", "terraform.tfvars:8"]],
    [node, ["metadata", "1_stage"], ["main.tf:7", "main.tf:12"]],
    [node, ["groups", 1], ["m/main.tf:10"]],
    ["t.out", ["v"], ["m/main.tf:14", "m/main.tf:4"]],
  ])("of %s %j are %j", async (address, path, expected) => {
    const { body, where } = await evaluateHcl(files);
    expect(body(address).origins(path).map(where)).toEqual(expected);
  });

  test.each([
    ["from tfvars", "terraform.tfvars:1"],
    ["from default", "main.tf:2"],
    ["from the command line", "main.tf:1"],
  ])("a plan's value %j is stated at %s", async (v, expected) => {
    const main = lines('variable "v" {', '  default = "from default"', "}", 'resource "t" "a" { v = var.v }');
    const { body, where } = await evaluateHcl(
      { "main.tf": main, "terraform.tfvars": 'v = "from tfvars"' },
      { host: { variables: { v } } },
    );
    expect(body("t.a").origins(["v"]).map(where)).toEqual([expected]);
  });
});

describe("ignore comments", () => {
  async function rulesByLine(name, text) {
    const { source, directory } = await evaluateHcl({ [name]: text });
    const at = (line) => ({ file: `${directory}/${name}`, line, column: 1, endLine: line, endColumn: 2 });
    return text.split("\n").map((_, index) => source.ignoredAt(at(index + 1)).join(" "));
  }

  test("cover what they stand on or above", async () => {
    const rows = [
      ["# tfcheck:ignore a/* the whole block", ""],
      ["# and another comment", ""],
      ['resource "t" "a" {', "a/*"],
      ["  x = 1 // tfcheck:ignore b/x, b/y this line", "a/* b/x b/y"],
      ['  y = "# tfcheck:ignore c/string"', "a/*"],
      ["  /* tfcheck:ignore d/map*/", "a/*"],
      ["  z = {", "a/* d/map"],
      ["    k = 1 # tfcheck:ignore e/key", "a/* d/map e/key"],
      ["  }", "a/* d/map"],
      ["  h = <<E", "a/*"],
      ["# tfcheck:ignore f/heredoc", "a/*"],
      ["E", "a/*"],
      ["}", "a/*"],
      ['resource "t" "b" {', "g/end"],
      ["} # tfcheck:ignore g/end", "g/end"],
      ['resource "t" "c" {} # tfcheck:ignore', ""],
    ];
    expect(await rulesByLine("main.tf", rows.map(([text]) => text).join("\n"))).toEqual(rows.map(([, rules]) => rules));
  });

  test("are comment properties in JSON syntax", async () => {
    const text = '{"resource": {"t": {\n"a": {\n"//": "tfcheck:ignore a/b why"},\n"b": {}}}}';
    expect(await rulesByLine("main.tf.json", text)).toEqual(["", "a/b", "a/b", ""]);
  });
});
