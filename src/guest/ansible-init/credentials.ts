import { hasHole, splitAtHoles } from "../../model/holes.js";

const MASK = "***";
const TOKEN_PREFIX = /^(?:gh[pousr]_|github_pat_|gl(?:pat|dt|ptt|cbt)-|ATBB|ATCTT)/;
const SECRET_PARAMETER =
  /token|secret|passw|signature|credential|authoriz|(?:^|[-_]|api|access|auth)key$|(?:^|[-_])(?:sig|auth|jwt|pwd|pass)$/i;

export type Credential = "a password" | "a token as its user name" | "a token in its query";

export interface Redacted {
  readonly text: string;
  readonly credential?: Credential;
}

/** Masks the credentials of a URL or an scp-style address. Any other text comes back as it was. */
export function redact(address: string): Redacted {
  const login = redactLogin(address);
  const query = redactQuery(login.text);
  return { text: query.text, credential: login.credential ?? query.credential };
}

/** Whether an unknown part of the address lies where a credential could. */
export function mayHideCredential(address: string): boolean {
  if (!hasHole(address)) return false;
  const [known = ""] = splitAtHoles(address);
  return !/:\/\/|^[^@]*@/.test(known) || hasHole(loginOf(address)?.text ?? "") || known.includes("?");
}

function loginOf(address: string): { start: number; text: string } | undefined {
  const start = /^[^/@]*:\/\//.exec(address)?.[0].length ?? 0;
  const rest = address.slice(start);
  const [authority = ""] = rest.split("/", 1);
  // Where a port should be and is not, the slash belongs to a password that nobody escaped.
  const hostAndPort = authority.slice(authority.lastIndexOf("@") + 1);
  const slashInPassword =
    start > 0 && /^[^:[]*:\d*[^\d\uFDD0]/.test(hostAndPort) && rest.includes("@", authority.length);
  const end = (slashInPassword ? rest : authority).lastIndexOf("@");
  return end < 0 ? undefined : { start, text: rest.slice(0, end) };
}

function redactLogin(address: string): Redacted {
  const login = loginOf(address);
  if (!login) return { text: address };
  const [user = "", ...password] = login.text.split(":");
  const overSsh = login.start === 0 || address.slice(0, login.start).includes("ssh");
  let credential: Credential;
  if (password.join("") !== "") credential = "a password";
  else if (overSsh ? TOKEN_PREFIX.test(user) : isToken(user)) credential = "a token as its user name";
  else return { text: address };
  return { text: address.slice(0, login.start) + MASK + address.slice(login.start + login.text.length), credential };
}

/** Longer and more mixed than the names that people and services have. */
function looksRandom(user: string): boolean {
  const runs = user.match(/[A-Za-z0-9]{16,}/g) ?? [];
  const mixed = (run: string) => /[A-Za-z]/.test(run) && /\d\D|[A-Z][a-z]?[A-Z]/.test(run);
  return runs.some(mixed) || /^[0-9a-f-]{32,}$/i.test(user);
}

export function isToken(user: string): boolean {
  return TOKEN_PREFIX.test(user) || looksRandom(user);
}

/** One `name=value` of a query, or a bare value. */
export function isSecretParameter(parameter: string): boolean {
  const [name = "", value] = parameter.split("=", 2);
  if (value === undefined) return looksRandom(name);
  return value !== "" && (SECRET_PARAMETER.test(name) || TOKEN_PREFIX.test(value));
}

function redactQuery(address: string): Redacted {
  const start = address.indexOf("?") + 1;
  if (start === 0 || !address.slice(start).split("&").some(isSecretParameter)) return { text: address };
  return { text: address.slice(0, start) + MASK, credential: "a token in its query" };
}
