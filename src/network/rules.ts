// What the rules of security groups and ACLs say about one kind of packet.
import type { Answer, Choice, Direction, Filter, FilterRule } from "../model/network.js";
import { Unknown } from "../model/value.js";
import { unique } from "../support/collections.js";
import { includes, type Party, partyKey } from "./flow.js";
import { resultCache } from "./outcome.js";

export interface Packet {
  readonly direction: Direction;
  readonly protocol: "tcp" | "udp";
  /** The destination port; absent when it is unknown. */
  readonly port?: number;
  readonly remote: Party;
}

export interface Decision {
  readonly allowed: Answer;
  /** For `yes`, each rule that would be enough by itself; for `no`, the rule that denies it, if one does. */
  readonly rules: readonly FilterRule[];
  /** Why it is `maybe`, or why a `yes` might hold without `rules`. */
  readonly doubt?: string;
}

const decisions = resultCache<Decision>();

/** Groups add up: a packet passes if any one of them lets it. */
export function decide(filters: readonly Choice<Filter>[], packet: Packet): Decision {
  const key = `${packet.direction} ${packet.protocol} ${packet.port} ${partyKey(packet.remote)}`;
  const all = filters.map((choice) => decisions(choice, key, () => decideAmong(choice, packet)));
  const [only] = all;
  if (only && all.length === 1) return only;
  const doubt = all.find(({ allowed }) => allowed === "maybe")?.doubt;
  const allowing = all.filter(({ allowed }) => allowed === "yes");
  if (allowing.length > 0) return { allowed: "yes", rules: allowing.flatMap(({ rules }) => rules), doubt };
  return { allowed: doubt ? "maybe" : "no", rules: [], doubt };
}

function decideAmong(choice: Choice<Filter>, packet: Packet): Decision {
  const first = decideIn(choice[0], packet);
  if (choice.slice(1).every((other) => decideIn(other, packet).allowed === first.allowed)) return first;
  const doubt = `the inputs do not show whether ${choice[0].label} or another of its block applies`;
  return { allowed: "maybe", rules: [], doubt };
}

function decideIn(filter: Filter, packet: Packet): Decision {
  const doubts: FilterRule[] = [];
  const allowing: FilterRule[] = [];
  let denying: FilterRule | undefined;
  for (const rule of filter.rules) {
    const answer = matches(rule, packet);
    if (answer === "no") continue;
    if (!rule.allows && allowing.length > 0) break;
    if (answer === "maybe") doubts.push(rule);
    else if (rule.allows) allowing.push(rule);
    else {
      denying = rule;
      break;
    }
  }
  const allows = allowing.length > 0;
  const contrary = doubts.find((rule) => rule.allows !== allows);
  if (contrary)
    return { allowed: "maybe", rules: [], doubt: `the inputs do not show whether ${contrary.label} applies` };
  if (allows) return { allowed: "yes", rules: allowing };
  if (filter.gap) return { allowed: "maybe", rules: [], doubt: filter.gap };
  return { allowed: "no", rules: denying ? [denying] : [] };
}

function matches(rule: FilterRule, { direction, protocol, port, remote }: Packet): Answer {
  if (rule.direction !== direction || (rule.family && rule.family !== remote.family)) return "no";
  if (typeof rule.protocol === "string" && rule.protocol !== "any" && rule.protocol !== protocol) return "no";
  const onPort = portMatches(rule.ports, port);
  if (onPort === "no") return "no";
  const remotes = rule.remotes.map((scope) => includes(scope, remote));
  if (remotes.every((answer) => answer === "no")) return "no";
  const sure = onPort === "yes" && remotes.includes("yes") && !rule.uncertain && !(rule.protocol instanceof Unknown);
  return sure ? "yes" : "maybe";
}

function portMatches(ports: FilterRule["ports"], port: number | undefined): Answer {
  if (ports instanceof Unknown) return "maybe";
  const [first, last] = ports;
  if (port === undefined) return first <= 1 && last >= 65535 ? "yes" : "maybe";
  return first <= port && port <= last ? "yes" : "no";
}

const boundaries = resultCache<number[]>();

/** One port from each stretch of a range that the rules might treat differently. */
export function samplePorts(filters: readonly Choice<Filter>[], [first, last]: readonly [number, number]): number[] {
  const within = (choice: Choice<Filter>) =>
    unique(
      choice
        .flatMap(({ rules }) => rules)
        .flatMap(({ ports }) => (ports instanceof Unknown ? [] : [ports[0], ports[1] + 1]))
        .filter((port) => first < port && port <= last),
    );
  return unique([first, ...filters.flatMap((choice) => boundaries(choice, `${first} ${last}`, () => within(choice)))]);
}
