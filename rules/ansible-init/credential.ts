import { type Entry, fieldName, keyOf } from "../../src/guest/ansible-init/index.js";
import { defineRule } from "../../src/model/rule.js";
import { Unknown } from "../../src/model/value.js";
import { onRequest, siteOfKey, unknownList } from "./shared.js";

export default defineRule({
  id: "ansible-init/credential",
  summary: "A password or token in a collection's URL.",
  severity: "warning",
  check: onRequest(function* (request, instance) {
    yield* unknownList(request, "collections");
    // A list that the agent ignores is served to the instance all the same.
    const ignored = request.badKeys.flatMap((bad) => (bad.problem === "literal" ? bad.entries : []));
    const entries: Entry[] = [...request.collections, ...ignored.filter(({ list }) => list === "collections")];
    for (const entry of entries) {
      for (const { field, credential } of entry.credentials) {
        const name = fieldName(entry, field);
        if (credential instanceof Unknown) yield { unchecked: `${name} is not known: ${credential.reason}` };
        else
          yield {
            message: `The collection URL in ${name} holds ${credential}.`,
            evidence: [
              "Every process on the instance can read it from the metadata service, and every member of the project from the API.",
            ],
            fix: "Revoke the credential. Build the collection into the image, or serve it from a mirror that needs no login.",
            subject: name,
            site: siteOfKey(instance, keyOf(entry, field)),
          };
      }
    }
  }),
});
