import { own } from "../support/collections.js";

/** Services that keep data, by account name, with the directories in which they usually keep it. */
const STATE_DIRECTORIES: Readonly<Record<string, readonly string[]>> = {
  alertmanager: ["/var/lib/alertmanager"],
  apache: ["/var/www"],
  cassandra: ["/var/lib/cassandra"],
  clickhouse: ["/var/lib/clickhouse"],
  elasticsearch: ["/var/lib/elasticsearch"],
  etcd: ["/var/lib/etcd"],
  grafana: ["/var/lib/grafana"],
  influxdb: ["/var/lib/influxdb"],
  jenkins: ["/var/lib/jenkins"],
  loki: ["/var/lib/loki"],
  mariadb: ["/var/lib/mysql"],
  mongod: ["/var/lib/mongo"],
  mongodb: ["/var/lib/mongodb"],
  mysql: ["/var/lib/mysql"],
  opensearch: ["/var/lib/opensearch"],
  podman: [],
  postgres: ["/var/lib/pgsql", "/var/lib/postgresql"],
  prometheus: ["/var/lib/prometheus"],
  rabbitmq: ["/var/lib/rabbitmq"],
  redis: ["/var/lib/redis"],
  slurm: ["/var/spool/slurm", "/var/spool/slurmctld", "/var/lib/slurm"],
  valkey: ["/var/lib/valkey"],
  "www-data": ["/var/www"],
  zookeeper: ["/var/lib/zookeeper"],
};

/** The account that by convention runs rootless containers, whose files belong to its subordinate ids. */
export const CONTAINER_ACCOUNT = "podman";

const FIRST_ORDINARY_ID = 1000;
const NOBODY_IDS = [65534, 65535, 4294967294];

export function isStatefulService(name: string): boolean {
  return Object.hasOwn(STATE_DIRECTORIES, name);
}

export function stateDirectories(name: string, home: string | undefined): readonly string[] {
  if (name === CONTAINER_ACCOUNT && home !== undefined) return [`${home}/.local/share/containers`];
  return own(STATE_DIRECTORIES, name) ?? [];
}

/** Whether the id is a person's, or their group's, and not the system's. */
export function isOrdinaryId(id: number | undefined): boolean {
  return id !== undefined && id >= FIRST_ORDINARY_ID && !NOBODY_IDS.includes(id);
}
