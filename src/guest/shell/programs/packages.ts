// The distributions' package managers.
import { hasHole } from "../../../model/holes.js";
import { aptRepositories, fetchPackages, repositoryAt } from "../../packages.js";
import { proxyAt } from "../../proxy.js";
import { https, remoteOf } from "../../remote.js";
import { type Call, Options, programs } from "../call.js";

const isLocalFile = (operand: string) => /^\.{0,2}\/|\.(deb|rpm|apk)$/.test(operand) && !operand.includes("://");

function fetchUrls({ timeline, context }: Call, operands: readonly string[], program: string, what: string): void {
  for (const url of operands.filter((operand) => operand.includes("://")))
    timeline.fetch(context, { what, program, target: remoteOf(url) });
}

function namedProxy(settings: readonly string[], key: RegExp) {
  const setting = settings.findLast((entry) => key.test(entry));
  return setting === undefined ? undefined : (proxyAt(setting.slice(setting.indexOf("=") + 1)) ?? null);
}

function apt({ timeline, context, program, args }: Call): void {
  const options = new Options(args, "-o -t -c --option --target-release");
  const [command = "", ...names] = options.operands;
  const fetches = /^(update|(dist-|full-|safe-)?upgrade|(re)?install|build-dep|source|download)$/.test(command);
  if (!(fetches || hasHole(command)) || options.has("--no-download", "-s", "--simulate")) return;
  fetchPackages(timeline, context, {
    what: `packages (${program} ${command})`,
    program: "apt",
    // `install -f` names nothing, and installs whatever is lacking.
    installs: hasHole(command) || (command === "install" && names.length === 0) ? undefined : names,
    proxy: namedProxy(options.all("-o", "--option"), /^Acquire::https?::Proxy=/i),
    selective: !fetches || (command === "install" && names.every(isLocalFile)),
  });
}

function addAptRepository({ timeline, context, program, args }: Call): void {
  const options = new Options(args);
  const source = options.operands.join(" ");
  if (options.has("-r", "--remove")) return;
  if (source.startsWith("ppa:"))
    timeline.fetch(context, { what: "a PPA's signing key", program, target: https("api.launchpad.net") });
  timeline.system.repositories.set(source, aptRepositories(source.startsWith("deb") ? source : `deb ${source}`));
  if (!options.has("-n", "--no-update"))
    fetchPackages(timeline, context, { what: `package lists (${program})`, program: "apt", installs: [] });
}

function configureDnf(call: Call, options: Options, operands: readonly string[]): void {
  const { timeline, context } = call;
  const url = options.value("--add-repo", "--from-repofile");
  if (url?.endsWith(".repo")) fetchUrls(call, [url], "dnf", "a repository definition (dnf config-manager)");
  else if (url) timeline.system.repositories.set(url, repositoryAt("dnf", url));
  if (options.has("--disable", "--set-disabled")) timeline.system.mirrors = "edited";
  const proxy = [...options.all("--setopt"), ...operands]
    .findLast((entry) => /(^|\.)proxy=/.test(entry))
    ?.split("proxy=")[1];
  if (proxy === undefined) return;
  timeline.system.settings.set("dnf proxy", proxy);
  timeline.configure(context, "proxy", "dnf config-manager", [proxy]);
}

const DNF_FETCHES =
  /^((group|local|re)?install|in|(group)?update|upgrade(-minimal)?|up|makecache|distro-sync|check-update|downgrade|swap|download|group|groups|module|builddep)$/;

function dnf(call: Call): void {
  const { timeline, context, program, args } = call;
  const valued = "-c -d -e -x --add-repo --disablerepo --enablerepo --exclude --releasever --repo --repoid --setopt";
  const options = new Options(args, valued);
  const [command = "", ...names] = options.operands;
  if (command === "config-manager" || program === "yum-config-manager") configureDnf(call, options, names);
  if (!(DNF_FETCHES.test(command) || hasHole(command)) || options.has("-C", "--cacheonly")) return;
  const what = `packages (${program} ${command})`;
  fetchUrls(call, names, "dnf", what);
  if (options.all("--disablerepo").includes("*") && !options.has("--enablerepo")) return;
  fetchPackages(timeline, context, {
    what,
    program: "dnf",
    installs: hasHole(command) ? undefined : names,
    proxy: namedProxy(options.all("--setopt"), /^(.*\.)?proxy=/),
    selective:
      hasHole(command) ||
      options.has("--disablerepo", "--repo", "--repoid", "-c") ||
      (names.length > 0 && names.every(isLocalFile)),
  });
}

/** A package manager that has no settings of its own here, given the commands that fetch. */
function other(fetching: RegExp) {
  return ({ timeline, context, program, args }: Call) => {
    const command = args.find((word) => fetching.test(word));
    if (command) fetchPackages(timeline, context, { what: `packages (${program} ${command})`, program });
  };
}

function localPackage(call: Call): void {
  fetchUrls(call, call.args, call.program, `a package or key (${call.program})`);
  if (call.args.some((word) => /^(-[iU]|--install|--upgrade)/.test(word)))
    call.timeline.add(call.context, { kind: "run", what: `a package's scripts (${call.program})` });
}

function receiveKeys({ timeline, context, program, args }: Call): void {
  const options = new Options(args, "--keyserver --fetch-keys");
  const url = options.has("--recv", "--recv-key", "--recv-keys")
    ? options.value("--keyserver")
    : options.value("--fetch-keys");
  const target = remoteOf(url ?? "", "hkp");
  // Newer GnuPG tries a bare key server name over HTTPS.
  const ports = target && !url?.includes(":") ? [11371, 443] : target?.ports;
  if (target && ports)
    timeline.fetch(context, { what: `a signing key (${program})`, program, target: { ...target, ports } });
}

export const PACKAGE_PROGRAMS = programs({
  "apt apt-get aptitude": apt,
  "add-apt-repository apt-add-repository": addAptRepository,
  "dnf dnf5 yum microdnf tdnf yum-config-manager": dnf,
  zypper: other(/^(in|install|up|update|ref|refresh|dup|dist-upgrade|patch)$/),
  apk: other(/^(add|update|upgrade)$/),
  pacman: other(/^-S[yu]*$/),
  "amazon-linux-extras rpm-ostree": other(/^(install|upgrade)$/),
  "rpm dpkg": localPackage,
  "apt-key gpg": receiveKeys,
});
