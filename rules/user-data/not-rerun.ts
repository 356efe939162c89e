import { defineRule } from "../../src/model/rule.js";
import { Unknown } from "../../src/model/value.js";

export default defineRule({
  id: "user-data/not-rerun",
  summary: "A running machine gets new user data, which only a first boot would run.",
  severity: "warning",
  aboutChange: true,
  *check({ userData: { changed, changedInPlace, site } }) {
    if (!changedInPlace) return;
    if (changed instanceof Unknown) {
      yield { unchecked: `the user data may change in place, and then never run: ${changed.reason}` };
      return;
    }
    const message = "The user data changes in place, and only a first boot runs it, so the new version never runs.";
    yield { message, fix: changedInPlace.fix, site };
  },
});
