import type { FetchStep, Gap, Step } from "../../model/boot.js";
import { hasHole } from "../../model/holes.js";
import type { Machine } from "../../model/machine.js";
import type { Settings } from "../../model/settings.js";
import { Unknown } from "../../model/value.js";
import { memoize, unique } from "../../support/collections.js";
import { DISABLE_KEY, LIST_NAMES } from "./keys.js";
import { type Collection, hasEntries, type Request, requestOf } from "./request.js";

export interface AgentRun {
  /** The metadata fetch, the collections and the `pre` playbooks. */
  readonly early: readonly Step[];
  /** Whether the agent, if the image has it, gets as far as the image's baked playbooks. */
  readonly runsBaked: boolean;
  /** The `post` playbooks. */
  readonly late: readonly Step[];
  readonly gaps: readonly Gap[];
}

const IDLE: AgentRun = { early: [], runsBaked: true, late: [], gaps: [] };

// The agent never reads a config drive.
const METADATA_FETCH: FetchStep = {
  kind: "fetch",
  stage: "ansible-init",
  origin: "metadata",
  certainty: "certain",
  what: "instance metadata",
  program: "ansible-init",
  purpose: "metadata",
  target: { host: "169.254.169.254", ports: [80], protocol: "tcp" },
  retries: true,
};

/** Machines whose metadata asks the same of the agent get the same object. */
export function ansibleInitRun({ metadata }: Machine, settings: Settings): AgentRun {
  if (!metadata) return IDLE;
  if (metadata.entries instanceof Unknown)
    return { ...IDLE, gaps: [gap(`the metadata is not known: ${metadata.entries.reason}`)] };
  return runOf(requestOf(metadata.entries, settings));
}

const gap = (reason: string): Gap => ({ origin: "metadata", reason });

const runOf = memoize((request: Request): AgentRun => {
  const { collections, playbooks, disabled, badKeys, unknownLists } = request;
  const asksSomething = hasEntries(request) || LIST_NAMES.some((list) => unknownLists[list]);
  if (disabled === true) return { ...IDLE, runsBaked: false };
  const fetch: FetchStep = disabled ? { ...METADATA_FETCH, certainty: "conditional" } : METADATA_FETCH;
  if (badKeys.some(({ problem }) => problem === "no-index")) return { ...IDLE, early: [fetch], runsBaked: false };

  const stage = (name: string) => playbooks.flatMap(({ stage, step }) => (step && stage === name ? [step] : []));
  return {
    early: [...(asksSomething ? [fetch] : []), ...collections.flatMap(({ step }) => step ?? []), ...stage("pre")],
    runsBaked: !disabled,
    late: stage("post"),
    gaps: gapReasons(request).map(gap),
  };
});

function gapReasons({ collections, disabled, unknownLists }: Request): string[] {
  return unique([
    ...(disabled instanceof Unknown ? [`${DISABLE_KEY} is not known: ${disabled.reason}`] : []),
    ...(unknownLists.collections ? [`the collections are not known: ${unknownLists.collections.reason}`] : []),
    ...collections.filter(hasUnknownOrigin).map(({ index }) => `where collection ${index} comes from is not known`),
  ]);
}

function hasUnknownOrigin({ step, kind, fields }: Collection): boolean {
  return !step && kind !== "local" && [fields.name, fields.source, fields.type].some((text) => hasHole(text ?? ""));
}
