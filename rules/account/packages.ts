// What is known of the accounts that a distribution's packages create.
import type { Account } from "./ledger.js";

const NAMED_AFTER_ACCOUNT =
  "caddy chrony consul elasticsearch etcd grafana haproxy influxdb jenkins memcached munge mysql nginx nomad " +
  "opensearch postfix prometheus rabbitmq redis slurm squid telegraf tomcat vault";

const USERS = new Map([
  ...NAMED_AFTER_ACCOUNT.split(" ").map((name) => [name, name] as const),
  ["httpd", "apache"],
  ["mariadb", "mysql"],
  ["postgresql", "postgres"],
]);

const TOOLS =
  /^(ca-certificates|curl|gcc|git|gnupg2?|htop|jq|make|nano|python3(-pip|-venv)?|rsync|tar|tmux|tree|(un)?zip|vim|wget)$/;

/** A service's user comes with a group of the same name. */
export function packageCreates(name: string, account: Account): boolean {
  if (/^docker(\.io|-ce)?$/.test(name)) return account.type === "group" && account.name === "docker";
  return USERS.get(name.replace(/-?\d*(-server)?$/, "")) === account.name;
}

export function createsNoAccount(name: string): boolean {
  return TOOLS.test(name);
}
