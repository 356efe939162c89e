import { machineConfigsOf } from "../../src/guest/ignition/machine-config.js";
import type { Boot, Defect } from "../../src/model/boot.js";
import type { Model } from "../../src/model/model.js";
import type { ResourceVerdict, Verdict } from "../../src/model/rule.js";
import type { Site } from "../../src/model/site.js";

/** What reading the user data found, of one kind. */
export function defectsOf({ defects }: Boot, wanted: Defect["kind"], site: Site): Verdict[] {
  return defects.filter(({ kind }) => kind === wanted).map(({ kind: _, ...verdict }) => ({ ...verdict, site }));
}

export function machineConfigDefects(model: Model, kind: Defect["kind"]): ResourceVerdict[] {
  return machineConfigsOf(model).flatMap(({ boot, object: { address, changes, site } }) =>
    defectsOf(boot, kind, site).map((verdict) => ({ ...verdict, address, changes })),
  );
}
