import path from "node:path";
import { Unknown } from "../model/value.js";
import { InputError } from "../support/errors.js";
import { displayPath, repositoryRoot } from "../support/files.js";
import { Budget } from "./eval/budget.js";
import { SourceEvaluation } from "./eval/evaluation.js";
import type { Runtime } from "./eval/scope.js";
import { Variables } from "./eval/variables.js";
import { DependencyGraph } from "./load/dependencies.js";
import { rootFiles } from "./load/directory.js";
import { loadInputs, selectedWorkspace } from "./load/inputs.js";
import { loadModule, Module } from "./load/module.js";
import { Reader } from "./load/reader.js";
import { Sandbox } from "./load/sandbox.js";
import { ModuleTree } from "./load/tree.js";
import type { Source, SourceOptions } from "./source.js";
import { ignoredAt } from "./syntax/ignores.js";
import { toMarked } from "./values/boundary.js";

const UNKNOWN_WORKSPACE = new Unknown("the plan does not say which workspace it was made in (set TF_WORKSPACE)");

export function readSource(target: string, options: SourceOptions): Source {
  const { directory, files } = rootFiles(target);
  const reader = new Reader();
  const root = loadModule(directory, files, reader);
  if (root) checkDeclared(root, options);
  const { TF_DATA_DIR } = options.env;
  const dataDirectory = path.resolve(directory, TF_DATA_DIR || ".terraform");
  const tree = new ModuleTree(root ?? new Module(directory), dataDirectory, reader);
  const inputs = loadInputs(directory, options, reader);
  const graph = new DependencyGraph(tree.nodes, reader.parser);
  const repository = repositoryRoot(directory);
  // Only the user can move the data directory out of the root module. A link in the repository cannot.
  const installed = TF_DATA_DIR ? [path.join(dataDirectory, "modules")] : [];
  const sandbox = new Sandbox(directory, [...(repository ? [repository] : tree.localDirectories), ...installed]);
  const selected = selectedWorkspace(dataDirectory, options.env);
  return {
    directory,
    syntaxErrors: reader.problems,
    missingModules: tree.missing,
    declared: graph.declared(),
    dependencies: (block) => graph.dependencies(block),
    line: (file, line) => reader.files.get(file)?.line(line),
    ignoredAt(place) {
      const file = reader.files.get(place.file);
      return file ? ignoredAt(file, place) : [];
    },
    evaluate(host) {
      const onSensitive: Runtime["onSensitive"] = (value, derived) => host.onSensitive(toMarked(value), derived);
      const runtime = { directory, parser: reader.parser, sandbox, budget: new Budget(), onSensitive };
      const variables = new Variables(runtime, host.variables, inputs);
      const workspace = selected ?? (host.variables ? UNKNOWN_WORKSPACE : "default");
      return new SourceEvaluation({ runtime, host, variables, workspace }, tree.root);
    },
  };
}

/** A misspelt `--var` would otherwise leave the default to be checked in silence. */
function checkDeclared(root: Module, { variables }: SourceOptions): void {
  for (const option of variables)
    if ("name" in option && !root.variables.has(option.name))
      throw new InputError(`--var sets ${option.name}, but ${displayPath(root.directory)} declares no such variable`);
}
