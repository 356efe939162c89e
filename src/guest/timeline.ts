import type { Boot, ConfigureStep, Defect, FetchStep, Gap, Step } from "../model/boot.js";
import type { At } from "../yaml/node.js";
import { Inflater } from "./encodings.js";
import { type Environment, proxyAt, proxyFromEnvironment } from "./proxy.js";
import { isLoopback, isMetadataService, type Remote } from "./remote.js";
import { System } from "./system.js";

export type Certainty = Step["certainty"];

/** Who takes a step, where that is written, and how sure it is to happen. */
export interface Context extends At {
  readonly stage: string;
  readonly certainty?: Certainty;
  readonly doubt?: string | undefined;
  /** The variables that the program is started with. */
  readonly environment?: Environment;
  readonly retries?: boolean;
}

type Details<S> = S extends Step ? Omit<S, "stage" | "origin" | "certainty" | "line" | "part"> : never;

export interface Fetch extends Partial<Pick<FetchStep, "purpose" | "sendsToken" | "installs">> {
  readonly what: string;
  readonly program: string;
  readonly target: Remote | undefined;
  /** A proxy that the command itself names; null when it asks for none. */
  readonly proxy?: FetchStep["proxy"] | null;
}

export function during(stage: string, { line, part }: At, certainty?: Certainty): Context {
  return { stage, line, part, certainty };
}

export function perhaps(context: Context, doubtful = true): Context {
  return doubtful && context.certainty !== "tolerated" ? { ...context, certainty: "conditional" } : context;
}

/** For a step that depends on something unseen, such as the image or an unknown value, rather than on a script's logic. */
export function unsure(context: Context, doubt: string | false | undefined): Context {
  if (!doubt || context.certainty === "tolerated") return context;
  return { ...context, certainty: "conditional", doubt: context.doubt ?? doubt };
}

/** Records a boot while a format's reader plays it through. */
export class Timeline implements Boot {
  readonly steps: Step[] = [];
  readonly gaps: Gap[] = [];
  readonly defects: Defect[] = [];
  readonly system = new System();
  readonly inflater = new Inflater();
  reader?: Boot["reader"];
  spec?: number;
  dropsDefaultUser?: boolean;
  salt?: Boot["salt"];
  /** How many shell commands have been followed. */
  commands = 0;
  private obscuredBy: string | undefined;

  /** Steps are missing here, but none that later steps could depend on. */
  omit(reason: string): void {
    if (!this.gaps.some((gap) => gap.reason === reason))
      this.gaps.push({ origin: "user-data", reason, after: this.steps.at(-1) });
  }

  /** Something unseen happens here. It may set a proxy or end the boot, so no later step is certain. */
  gap(reason: string): void {
    this.omit(reason);
    this.obscuredBy ??= reason;
  }

  /** A stretch of the user data that can be neither validated nor followed. */
  unreadable(reason: string): void {
    this.gap(reason);
    this.defects.push({ kind: "invalid", unchecked: reason });
  }

  invalid(subject: string, message: string, fix: string): void {
    this.defects.push({ kind: "invalid", subject, message, fix });
  }

  add(context: Context, details: Details<Step>): void {
    const { stage, line, part, certainty = "certain", doubt } = unsure(context, this.obscuredBy);
    this.steps.push({ stage, origin: "user-data", line, part, certainty, doubt, ...details });
  }

  fetch(context: Context, request: Fetch): void {
    const { target, proxy: named, purpose = "download", what, program, sendsToken, installs } = request;
    if (!target || isLoopback(target)) return;
    const { host, ports, protocol } = target;
    const proxy = named === undefined ? this.proxyFor(program, target, context.environment) : (named ?? undefined);
    this.add(context, {
      kind: "fetch",
      what,
      program,
      purpose: isMetadataService(target) ? "metadata" : purpose,
      target: { host, ports, protocol },
      proxy,
      sendsToken: isMetadataService(target) ? sendsToken : undefined,
      installs,
      retries: context.retries,
    });
  }

  configure(context: Context, setting: ConfigureStep["setting"], by: string, values: readonly string[]): void {
    const hosts = setting === "proxy" ? values.flatMap((url) => proxyAt(url)?.host ?? []) : values;
    if (hosts.length > 0) this.add(context, { kind: "configure", setting, by, hosts: [...new Set(hosts)] });
  }

  private proxyFor(program: string, target: Remote, environment: Environment = new Map()): FetchStep["proxy"] {
    const configured = this.system.configuredProxy(program, target, environment);
    return configured === undefined ? proxyFromEnvironment(program, target, environment) : (configured ?? undefined);
  }
}
