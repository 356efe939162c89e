import type { Boot, Step } from "../model/boot.js";
import type { Machine, UserData } from "../model/machine.js";
import type { Expectations, Settings } from "../model/settings.js";
import { Unknown } from "../model/value.js";
import { memoize, remember } from "../support/collections.js";
import { type AgentRun, ansibleInitRun } from "./ansible-init/index.js";
import { bakedSteps } from "./appliance.js";
import { runsOn } from "./cloud-init/agents.js";
import { familyOf } from "./packages.js";
import { type Environment, proxyFromEnvironment } from "./proxy.js";
import { gitRemoteOf, isMetadataService, remoteOf } from "./remote.js";
import { playUserData } from "./user-data.js";

interface Played {
  readonly boot: Boot;
  /** What a drop-in from the user data gives ansible-init, whose own unit sets no proxy. */
  readonly agentEnvironment: Environment;
  /** Like machines get the same object, so that rules can remember what they made of it. */
  readonly completed: Map<AgentRun, Map<string, Boot>>;
}

/** One for each run, so that nothing outlives its plan. */
const playedIn = memoize((_run: Settings) => new Map<string, Played>());

/** Machines of one group mostly differ only in their host names, which no step depends on. */
function withoutHostNames(text: string): string {
  if (!text.startsWith("#cloud-config\n")) return text;
  return text.replace(/^(fqdn|hostname): \w[\w.-]*$/gm, (line, key: string) =>
    text.indexOf(key) === text.lastIndexOf(key) ? `${key}: host` : line,
  );
}

function identify(content: UserData["content"]): string {
  if (content === null) return "none";
  if (typeof content === "string") return `text ${withoutHostNames(content)}`;
  return content instanceof Unknown ? `unknown ${content.reason}` : `bytes ${Buffer.from(content).toString("latin1")}`;
}

function playOnce(
  { userData: { content }, cloud }: Machine,
  imageName: string | undefined,
  settings: Settings,
): Played {
  const family = familyOf(imageName);
  return remember(playedIn(settings), `${cloud.id} ${family} ${identify(content)}`, () => {
    const { steps, gaps, defects, reader, spec, dropsDefaultUser, salt, system } = playUserData(content, cloud, family);
    const boot = { steps, gaps, defects, reader, spec, dropsDefaultUser, salt };
    return { boot, agentEnvironment: system.environmentOf("ansible-init.service"), completed: new Map() };
  });
}

function withProxy(step: Step, environment: Environment): Step {
  if (environment.size === 0 || step.kind !== "fetch" || step.purpose === "peer") return step;
  const scheme = step.target.ports.includes(80)
    ? "http"
    : step.target.ports.some((port) => port === 22 || port === 9418)
      ? "ssh"
      : "https";
  return { ...step, proxy: proxyFromEnvironment(step.program, { ...step.target, scheme }, environment) };
}

function declaredFetch(url: string): Step[] {
  const remote = url.includes("@") ? gitRemoteOf(url) : remoteOf(url, "https");
  if (!remote) return [];
  const { host, ports, protocol } = remote;
  return [
    {
      kind: "fetch",
      stage: "provisioning",
      origin: "settings",
      certainty: "certain",
      what: "a fetch declared in tfcheck.yaml",
      program: "provisioning",
      purpose: isMetadataService(remote) ? "metadata" : "download",
      target: { host, ports, protocol },
    },
  ];
}

/**
 * ansible-init is not ordered after cloud-init, but it starts again until it works. Whatever user data sets up
 * therefore reaches it in the end, and its steps come second.
 */
export function bootOf(machine: Machine, expects: Expectations, settings: Settings): Boot {
  const imageName = machine.image.after instanceof Unknown ? undefined : machine.image.after.name;
  const { boot, agentEnvironment, completed } = playOnce(machine, imageName, settings);
  const agent = ansibleInitRun(machine, settings);
  const baked = agent.runsBaked ? bakedSteps(machine.metadata) : [];
  const alike = remember(completed, agent, () => new Map<string, Boot>());
  return remember(alike, JSON.stringify([imageName, baked, expects.fetches]), () => ({
    ...boot,
    steps: [
      ...boot.steps.filter((step) => runsOn(step, imageName)),
      ...[...agent.early, ...baked, ...agent.late].map((step) => withProxy(step, agentEnvironment)),
      ...expects.fetches.flatMap(declaredFetch),
    ],
    gaps: [...boot.gaps, ...agent.gaps],
  }));
}
