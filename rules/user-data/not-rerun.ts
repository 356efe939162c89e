import { defineRule } from "../../src/model/rule.js";

export default defineRule({
  id: "user-data/not-rerun",
  summary: "User data changes in place, so the new version never runs.",
  severity: "warning",
  aboutChange: true,
  *check({ kind, userData: { changedInPlace, site } }) {
    if (!changedInPlace) return;
    const message =
      kind === "group"
        ? "The user data changes, but the group's running instances are not replaced, so they never run the new version."
        : "The user data changes in place, and only a first boot runs it, so the new version never runs.";
    yield { message, fix: changedInPlace.fix, site };
  },
});
