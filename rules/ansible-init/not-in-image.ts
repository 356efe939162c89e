import { hasEntries, LIST_NAMES } from "../../src/guest/ansible-init/index.js";
import { defineRule } from "../../src/model/rule.js";
import { describeEntries, onRunningAgent, unknownList } from "./shared.js";

const checkEntries = onRunningAgent((request, { manifests, image }) => {
  if (!hasEntries(request)) return LIST_NAMES.flatMap((list) => unknownList(request, list));
  return [
    {
      message: `Image ${manifests.after?.name} has no ansible-init, so nothing reads the ${describeEntries(request)} in the metadata.`,
      evidence: ["Its manifest says ansibleInit.installed: false."],
      fix: "Boot an image that has ansible-init, or build this one with the azimuth_cloud.image_utils.linux_ansible_init role and scan it again.",
      site: image.site,
    },
  ];
});

export default defineRule({
  id: "ansible-init/not-in-image",
  summary: "The metadata has entries, and the image's manifest says that it has no ansible-init.",
  severity: "error",
  check: (instance, model) =>
    instance.manifests.after?.ansibleInit?.installed === false ? checkEntries(instance, model) : [],
});
