// Programs that produce text or move it into files.
import { writeFile } from "../../files.js";
import type { Context, Timeline } from "../../timeline.js";
import { type Call, Options, programs } from "../call.js";
import { RUNTIME } from "../scope.js";

export function redirectOutput(
  timeline: Timeline,
  context: Context,
  path: string,
  content: string,
  appends: boolean,
): void {
  if (!path || path === RUNTIME || /^(-$|\/(dev|proc|sys)\/)/.test(path)) return;
  writeFile(timeline, context, { path, content, existing: appends ? "append" : "replace", scripted: true });
}

const unescaped = (text: string) => text.replaceAll("\\n", "\n").replaceAll("\\t", "\t");

/** dash, Debian's /bin/sh, expands escapes even without -e. */
function echo({ args }: Call): string {
  const start = args.findIndex((word) => !/^-[neE]+$/.test(word));
  return `${unescaped(start < 0 ? "" : args.slice(start).join(" "))}\n`;
}

function printf({ args: [format = "", ...values] }: Call): string {
  const slots = format.match(/%[sdb]/g)?.length ?? 0;
  let output = "";
  do output += unescaped(format).replace(/%[sdb]/g, () => values.shift() ?? "");
  while (slots > 0 && values.length > 0);
  return output;
}

function cat({ timeline, args, input }: Call): string {
  const [file = "-", ...others] = args;
  return (others.length > 0 ? undefined : file === "-" ? input : timeline.system.files.get(file)) ?? RUNTIME;
}

function tee({ timeline, context, args, input = RUNTIME }: Call): string {
  const options = new Options(args);
  for (const path of options.operands) redirectOutput(timeline, context, path, input, options.has("-a", "--append"));
  return input;
}

function base64({ timeline, args, input }: Call): string | undefined {
  const decodes = new Options(args).has("-d", "--decode");
  return decodes && input && input !== RUNTIME
    ? timeline.inflater.fileText(input, { base64: true, gzip: false })
    : undefined;
}

/** A device's other names are as good as the name given, and that one may hold the volume's id. */
function sameDevice({ args }: Call): string | undefined {
  const [path, ...others] = new Options(args).operands;
  return others.length === 0 && path?.startsWith("/dev/") ? path : undefined;
}

const REPOSITORY_FILES = /^\/etc\/(yum\.repos\.d|apt\/sources\.list)/;

function remove({ timeline: { system }, args }: Call): void {
  for (const path of args) {
    system.files.delete(path);
    system.repositories.delete(path);
    if (REPOSITORY_FILES.test(path) && system.mirrors === "untouched") system.mirrors = "edited";
  }
}

function copy(call: Call): void {
  const { timeline, context, program } = call;
  const options = new Options(call.args, program === "install" ? "-m -o -g -t --mode --owner --group" : "-t -e");
  const [source = "", ...rest] = options.operands;
  const target = options.value("-t") ?? rest.at(-1) ?? source;
  const content = timeline.system.files.get(source);
  if (program === "mv") remove({ ...call, args: [source] });
  timeline.system.filledDirectories.push(target);
  if (content === undefined && !options.has("-o", "--owner", "-g", "--group")) return;
  const [user, group] = program === "install" ? [options.value("-o", "--owner"), options.value("-g", "--group")] : [];
  const path = target.endsWith("/") && content !== undefined ? target + source.split("/").at(-1) : target;
  writeFile(timeline, context, { path, content, user, group, existing: "replace", scripted: true });
}

function unpack({ timeline, args }: Call): void {
  timeline.system.filledDirectories.push(
    new Options(args, "-C -d --directory").value("-C", "-d", "--directory") ?? "/",
  );
}

/** The edit is not replayed: the file becomes unknown, apart from a setting that the edit spells out. */
function sed({ timeline, context, args }: Call): void {
  const { system } = timeline;
  if (!args.some((word) => /^(-[Er]?i|--in-place)/.test(word))) return;
  const setting = /\b(proxy ?= ?|nameserver |DNS=)[^\s|"']+/.exec(args.join(" ").replaceAll("\\/", "/"))?.[0];
  for (const path of args.filter((word) => word.startsWith("/etc/"))) {
    if (REPOSITORY_FILES.test(path)) system.mirrors = "edited";
    else if (setting) redirectOutput(timeline, context, path, `${setting.replace(/\/g?$/, "")}\n`, true);
    else system.files.set(path, RUNTIME);
  }
}

export const FILE_PROGRAMS = programs({
  echo,
  printf,
  cat,
  tee,
  base64,
  sed,
  "readlink realpath ls": sameDevice,
  "head tail sort": ({ input }) => (input?.startsWith("/dev/") ? input : undefined),
  rm: remove,
  "cp mv install rsync ln": copy,
  "tar unzip": unpack,
  "mkdir chmod": () => "",
});
