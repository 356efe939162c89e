import path from "node:path";
import type { Pin, Settings } from "../model/settings.js";
import type { Path } from "../model/value.js";
import { displayPath, resolvePath } from "../support/files.js";
import { readAnsiblePins } from "./ansible-pins.js";
import { findSettingsFile, kindOf, searchOrder } from "./discovery.js";
import { readDataFile } from "./document.js";
import { type Problem, problemsError, schemaProblems } from "./problems.js";

const DEFAULT_IMAGES = path.join(".tfcheck", "images");

/** A section whose entries are all commented out is null. */
type Sections<T> = { readonly [K in keyof T]?: T[K] | null };

/** The file as schemas/tfcheck.schema.json allows it. */
type Configuration = Sections<
  Omit<Settings, "file" | "ansibleInit" | "pins"> & {
    ansibleInit: Sections<Settings["ansibleInit"]>;
    pins: Sections<{
      users: Record<string, { uid?: number; gid?: number }>;
      groups: Record<string, { gid: number }>;
      ansible: string[];
    }>;
  }
>;

export interface SettingsSearch {
  /** Absolute. Without it, the first tfcheck.yaml in `directories` or above them is read. */
  readonly file?: string;
  readonly directories: readonly string[];
  /** Where the search stops outside a repository, and what pins' origins are relative to. */
  readonly cwd?: string;
}

export async function loadSettings({ file, directories, cwd = process.cwd() }: SettingsSearch): Promise<Settings> {
  const searched = file ? [] : searchOrder(directories, cwd);
  const found = file ?? findSettingsFile(searched);
  if (!found) return { ...sectionsOf({}), images: defaultImages(searched), pins: [], plugins: [] };

  const configuration = await readConfiguration(found);
  const base = path.dirname(found);
  const resolve = (given: string) => resolvePath(base, given);
  const pins = declaredPins(configuration, displayPath(found, cwd));
  for (const variables of (configuration.pins?.ansible ?? []).map(resolve))
    pins.push(...(await readAnsiblePins(variables, displayPath(variables, cwd))));
  return {
    file: found,
    ...sectionsOf(configuration),
    images: configuration.images?.map(resolve) ?? defaultImages([base]),
    pins,
    plugins: (configuration.plugins ?? []).map(resolve),
  };
}

/** For messages about a key that only a later layer can check, such as a rule id. */
export async function lineOfKey(file: string, key: Path): Promise<number> {
  return (await readDataFile(file, "tfcheck")).lineOf(key);
}

function sectionsOf({ rules, ansibleInit, instances, networks, volumes, ignore }: Configuration) {
  return {
    rules: rules ?? {},
    ansibleInit: { encoding: ansibleInit?.encoding ?? "indexed", provides: ansibleInit?.provides ?? {} },
    instances: instances ?? [],
    networks: networks ?? [],
    volumes: volumes ?? [],
    ignore: ignore ?? [],
  };
}

function defaultImages(directories: readonly string[]): string[] {
  const found = directories.map((directory) => path.join(directory, DEFAULT_IMAGES)).find(kindOf);
  return found ? [found] : [];
}

function declaredPins({ pins }: Configuration, origin: string): Pin[] {
  const of = (kind: Pin["kind"], accounts: Record<string, Pick<Pin, "uid" | "gid">>) =>
    Object.entries(accounts).map(([name, ids]) => ({ kind, name, ...ids, origin }));
  return [...of("user", pins?.users ?? {}), ...of("group", pins?.groups ?? {})];
}

async function readConfiguration(file: string): Promise<Configuration> {
  const document = await readDataFile(file, "tfcheck");
  const { validateConfiguration } = await import("./validators.js");
  if (!validateConfiguration(document.data))
    throw problemsError(document, schemaProblems(document.data, validateConfiguration.errors ?? []));
  const configuration = (document.data ?? {}) as Configuration;
  const problems = [...missingPaths(configuration, path.dirname(file)), ...impossibleDates(configuration)];
  if (problems.length > 0) throw problemsError(document, problems);
  return configuration;
}

function missingPaths({ images, pins }: Configuration, base: string): Problem[] {
  const check = (key: string[], paths: readonly string[]) =>
    paths.flatMap((given, index) => {
      const message = `${key.join(".")} names ${given}, which does not exist (paths are relative to this file)`;
      return kindOf(resolvePath(base, given)) ? [] : [{ path: [...key, index], message }];
    });
  return [...check(["images"], images ?? []), ...check(["pins", "ansible"], pins?.ansible ?? [])];
}

function impossibleDates({ ignore }: Configuration): Problem[] {
  return (ignore ?? []).flatMap(({ until }, index) => {
    // Date rolls 30 February over into March, and toJSON gives null for a 13th month.
    if (until === undefined || new Date(until).toJSON()?.startsWith(until)) return [];
    const message = `ignore[${index}].until is ${until}, which is no day of the calendar (write YYYY-MM-DD)`;
    return [{ path: ["ignore", index, "until"], message }];
  });
}
