import { breaksOwnership, diffManifests } from "../../src/images/diff.js";
import { type Holding, holdingsOf, ownersSnippet, showHolding } from "../../src/images/swap/holdings.js";
import { stakesIn } from "../../src/images/swap/ownership.js";
import { type Comparison, comparisonOf, showImage, showSwap } from "../../src/images/swap/swap.js";
import { showName } from "../../src/images/text.js";
import type { Instance } from "../../src/model/model.js";
import { defineRule, type Fault, type Verdict } from "../../src/model/rule.js";
import { unique } from "../../src/support/collections.js";
import { listOf } from "../../src/support/words.js";

const showVolumes = (holdings: readonly Holding[]) => listOf(holdings.map(showHolding), Infinity);

function* unpinnedOwners(instance: Instance, comparison: Comparison, holding: Holding): Iterable<Verdict> {
  const owners: { name: string; because: string }[] = [];
  for (const { name, outcome, ownership } of stakesIn(comparison)(holding.layout)) {
    if (outcome.kind !== "unpinned" || !ownership) continue;
    if (outcome.doubt) yield { unchecked: `${showName(name)} ${outcome.doubt}` };
    else owners.push({ name, because: ownership.because });
  }
  if (owners.length === 0) return;
  const reasons = owners.map(
    ({ name, because }) => `${showName(name)} is in neither image; an owner because ${because}`,
  );
  const names = listOf(owners.map(({ name }) => showName(name)));
  yield {
    message: `Nothing fixes the ids of ${names} across the image swap ${showSwap(instance)}, so the data on volume ${showHolding(holding)} may change hands.`,
    evidence: reasons,
    fix: [
      'Read today\'s ids on the running machine with "id NAME", and have user data or provisioning create each account with them.',
      "Provisioning's pins go in tfcheck.yaml:",
      "pins:",
      "  users:",
      ...owners.map(({ name }) => `    ${JSON.stringify(name)}: { uid: UID, gid: GID }`),
    ].join("\n"),
    site: instance.image.site,
    subject: holding.volume.label,
  };
}

function undeclaredNote(instance: Instance, holdings: readonly Holding[]): Fault {
  return {
    severity: "note",
    message: `No owners are declared for ${showVolumes(holdings)}, and manifests cannot show accounts that provisioning creates later.`,
    fix: `List every account that has data there in tfcheck.yaml ([] for none):\n${ownersSnippet(holdings, ["ACCOUNT"])}`,
    site: instance.image.site,
    subject: "undeclared owners",
  };
}

function ignoredNote({ image, manifests }: Instance, holdings: readonly Holding[]): Fault {
  const [running, waiting] = [showImage(image.after, manifests.after), showImage(image.ignored, manifests.ignored)];
  const changes = manifests.after && manifests.ignored ? diffManifests(manifests.after, manifests.ignored).changes : [];
  const losers = changes.filter(
    (change) =>
      breaksOwnership(change) &&
      holdings.some(({ layout }) => layout.declared?.includes(change.name) ?? change.stateful),
  );
  const names = listOf(unique(losers.map(({ name }) => showName(name))));
  return {
    severity: "note",
    message: `ignore_changes hides the image change from ${running} to ${waiting}, which a later rebuild will apply over volume ${showVolumes(holdings)}.`,
    evidence: names ? [`the ids of ${names} differ between the two images`] : [],
    fix: 'Before that rebuild, compare the images with "tfcheck image diff", or check a plan made with -replace.',
    site: image.site,
    subject: "ignore_changes",
  };
}

export default defineRule({
  id: "image/uid-unpinned",
  summary: "An owner of a kept volume's data is in neither image, and nothing pins its ids.",
  severity: "warning",
  *check(instance, model) {
    const { swapped, ignored } = instance.image;
    const holdings = swapped === true || ignored ? holdingsOf(instance, model) : [];
    if (holdings.length === 0) return;
    if (ignored) yield ignoredNote(instance, holdings);
    if (swapped !== true) return;
    const comparison = comparisonOf(instance, model.settings);
    if (comparison) for (const holding of holdings) yield* unpinnedOwners(instance, comparison, holding);
    const undeclared = holdings.filter(({ layout }) => !layout.declared);
    if (undeclared.length > 0) yield undeclaredNote(instance, undeclared);
  },
});
