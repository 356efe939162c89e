/** @type {import("tfcheck").Rule} */
export default {
  id: "site/plain-http",
  summary: "A boot downloads something over plain HTTP.",
  severity: "warning",
  *check({ boot }) {
    for (const gap of boot.gaps) yield { unchecked: gap.reason };
    for (const step of boot.steps)
      if (step.kind === "fetch" && step.purpose === "download" && step.target.ports.includes(80))
        yield { message: `${step.stage} downloads from ${step.target.host} without TLS.`, fix: "Use https.", step };
  },
};
