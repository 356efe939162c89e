import { showSwap } from "../../src/images/swap/swap.js";
import { defineRule } from "../../src/model/rule.js";

export default defineRule({
  id: "volume/root-wiped",
  summary: "The plan says update, but the root disk is erased.",
  severity: "note",
  *check(instance) {
    const { change, image } = instance;
    if (change !== "rebuild") return;
    yield {
      message: "The plan shows an in-place update, but it rebuilds the instance and erases its root disk.",
      evidence: image.swapped === true ? [`the image changes ${showSwap(instance)}`] : [],
      fix: "Move anything worth keeping to a volume first. Volumes, addresses and metadata survive the rebuild.",
      site: image.site,
    };
  },
});
