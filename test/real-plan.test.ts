// Opt-in, since it needs OpenTofu and the OpenStack provider: TFCHECK_TOFU_TEST=1 npx vitest run test/real-plan
import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { expect, test } from "vitest";
import { CLUSTER, tfcheck } from "./command.js";
import { ROOT, scratch } from "./harness.js";

test.runIf(process.env.TFCHECK_TOFU_TEST)(
  "a plan saved by OpenTofu gets the findings of its JSON",
  { timeout: 600_000 },
  () => {
    const cwd = scratch();
    cpSync(CLUSTER, cwd, { recursive: true });
    const PLAN_TOOLS =
      process.env.PLAN_TOOLS ?? path.join(process.env.XDG_CACHE_HOME ?? path.join(homedir(), ".cache"), "plan-tools");
    const saving = { ...process.env, PLAN_TOOLS, KEEP_PLAN: path.join(cwd, "tfplan") };
    execFileSync(path.join(ROOT, "testdata/tools/make-plan"), [cwd], { env: saving });
    const env = { PATH: path.join(PLAN_TOOLS, "env/bin"), HOME: cwd };

    expect(tfcheck(["tfplan"], { cwd, env })).toMatchObject({ status: 2, stderr: expect.stringContaining("provider") });

    execFileSync("tofu", ["init", "-input=false", `-plugin-dir=${path.join(PLAN_TOOLS, "mirror")}`], { cwd, env });
    const { status, stdout } = tfcheck(["tfplan", "--fail-on", "warning"], { cwd, env });
    expect({ status, stdout }).toEqual({ status: 1, stdout: tfcheck(["plan.json"]).stdout });
  },
);
