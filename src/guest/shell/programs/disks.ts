import type { FormatStep } from "../../../model/boot.js";
import { hasHole } from "../../../model/holes.js";
import { mount } from "../../mounts.js";
import { type Call, Options, programs } from "../call.js";

const isDevice = (word: string) => word.startsWith("/dev/") || hasHole(word.charAt(0));

type Format = Pick<FormatStep, "device" | "by" | "label" | "filesystem"> & { readonly overwrites: boolean };

function format({ timeline, context, guarded }: Call, { overwrites, ...step }: Format): void {
  const waits = Boolean(context.retries) || timeline.system.hasAwaited(step.device);
  timeline.add(context, { ...step, kind: "format", waits, destroys: overwrites && !guarded ? "always" : "never" });
}

/** These refuse a device that holds a filesystem unless forced. mke2fs asks only on a terminal, which a boot lacks. */
const CAUTIOUS = /^(xfs|btrfs|f2fs)$/;

function mkfs(call: Call): void {
  const { program, args } = call;
  const requested = new Options(args, "-t --type").value("-t", "--type");
  const filesystem = program === "mkswap" ? "swap" : (program.split(".")[1] ?? requested ?? "ext2");
  const cautious = CAUTIOUS.test(filesystem) || hasHole(filesystem);
  const options = new Options(
    args,
    `-t -L -b -d -i -l -m -s -E -I -J -N -O -T -U --type --label${cautious ? " -n" : ""}`,
  );
  const device = options.operands.findLast(isDevice);
  const isFat = /fat|dos/.test(filesystem);
  if (!device || (options.has("-n") && !cautious && !isFat)) return;
  const forced = options.has("-f", "--force");
  const by = cautious && forced ? `${program} -f` : program;
  format(call, { device, by, filesystem, label: options.value("-L", "--label"), overwrites: forced || !cautious });
}

/** A program that destroys what its devices hold when an argument matches. */
function eraser(destructive: RegExp) {
  return (call: Call) => {
    const argument = call.args.find((word) => destructive.test(word));
    if (argument === undefined || call.args.includes("--no-act")) return;
    for (const device of call.args.filter(isDevice))
      format(call, { device, by: `${call.program} ${argument}`, overwrites: true });
  };
}

function dd(call: Call): void {
  const device = call.args.find((word) => /^of=\/dev\/(?!null|std)/.test(word))?.slice("of=".length);
  if (device) format(call, { device, by: "dd", overwrites: true });
}

function mountCommand({ timeline, context, args }: Call): void {
  const options = new Options(args, "-t -o -L -U --types --options --label --uuid");
  const [label, uuid] = [options.value("-L", "--label"), options.value("-U", "--uuid")];
  const named = label ? [`LABEL=${label}`] : uuid ? [`UUID=${uuid}`] : [];
  const [device, mountPoint] = [...named, ...options.operands];
  if (!device || !mountPoint || options.has("--move")) return;
  const flags = [...options.all("-o", "--options"), ...(options.has("-B", "--bind", "--rbind") ? ["bind"] : [])];
  mount(timeline, context, {
    device,
    mountPoint,
    type: options.value("-t", "--types"),
    options: flags.join(","),
  });
}

function udevadm({ timeline, args }: Call): void {
  if (args[0] === "wait") for (const device of args.filter(isDevice)) timeline.system.awaitedDevices.add(device);
}

export const DISK_PROGRAMS = programs({
  "mkfs mke2fs mkswap": mkfs,
  wipefs: eraser(/^(-f?af?|--all)$/),
  sgdisk: eraser(/^(-[Zzo]|--zap(-all)?|--clear)$/),
  parted: eraser(/^(mklabel|mktable)$/),
  pvcreate: eraser(/^(-f+y?|-yf*|--force|--yes)$/),
  cryptsetup: eraser(/^luksFormat$/),
  dd,
  mount: mountCommand,
  udevadm,
});
