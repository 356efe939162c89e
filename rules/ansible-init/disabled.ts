import { DISABLE_KEY, hasEntries } from "../../src/guest/ansible-init/index.js";
import { defineRule } from "../../src/model/rule.js";
import { Unknown } from "../../src/model/value.js";
import { describeEntries, onRequest, siteOfKey, unknownList } from "./shared.js";

export default defineRule({
  id: "ansible-init/disabled",
  summary: "Collections or playbooks beside a true ansible_init_disable.",
  severity: "warning",
  check: onRequest(function* (request, instance) {
    const { disabled, disableFlag } = request;
    const site = siteOfKey(instance, DISABLE_KEY);
    if (disabled === false) {
      if (/^\s*(?:true|yes|on|1)\s*$/i.test(disableFlag))
        yield {
          severity: "note",
          message: `${DISABLE_KEY} is "${disableFlag}", which does not disable ansible-init: only "true" does.`,
          fix: `Set ${DISABLE_KEY} = "true" to disable it, or remove the key.`,
          site,
        };
    } else if (!hasEntries(request)) {
      yield* [...unknownList(request, "collections"), ...unknownList(request, "playbooks")];
    } else if (disabled instanceof Unknown) {
      yield { unchecked: `${DISABLE_KEY} is not known: ${disabled.reason}` };
    } else {
      yield {
        message: `${DISABLE_KEY} is true, so ansible-init ignores the ${describeEntries(request)} in the metadata.`,
        evidence: ["It exits without creating /var/lib/ansible-init.done, so whatever waits for that file times out."],
        fix: `Remove ${DISABLE_KEY} to run them, or remove the entries if they are not wanted here.`,
        site,
      };
    }
  }),
});
