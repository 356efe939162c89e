// Reports made to order, for the tests of the formats.

export function finding(overrides = {}) {
  const address = overrides.address ?? "openstack_compute_instance_v2.control";
  return {
    rule: "network/no-route",
    severity: "error",
    address,
    message: "Nothing routes subnet cluster to galaxy.ansible.com.",
    evidence: ["subnet cluster has no router interface"],
    fix: "Attach the subnet to a router.",
    location: { file: "main.tf", line: 12, column: 3, endLine: 12, endColumn: 7 },
    sourceLine: '  cidr = "10.0.0.0/24"',
    fingerprint: `print-of-${address}`,
    input: "plan.json",
    ...overrides,
  };
}

export function undecided(overrides = {}) {
  const reason = "network site is outside the plan; describe it in tfcheck.yaml";
  return { rule: "network/no-dns", address: "aws_instance.web", reason, input: "plan.json", ...overrides };
}

export function reportOf({ findings = [], unchecked = [], notices = [], failures = [], ...summary } = {}) {
  const total = (severity) => findings.filter((entry) => entry.severity === severity).length;
  const counts = { errors: total("error"), warnings: total("warning"), notes: total("note") };
  const rest = { suppressed: 0, unchecked: unchecked.length, unmodelled: [], partial: false };
  return {
    version: 1,
    findings,
    unchecked,
    notices,
    failures,
    summary: { instances: 1, ...counts, ...rest, ...summary },
  };
}

export const times = (amount, make) => Array.from({ length: amount }, (_, at) => make(at));

/** `amount` findings that share nothing, so that none group. */
export const distinctFindings = (amount, overrides = {}) =>
  times(amount, (at) => finding({ address: `aws_instance.node[${at}]`, message: `Fault ${at}.`, ...overrides }));

/** One of everything that a report can hold, with `text` in each place where users' text can appear. */
export function fullReport(text = "") {
  const location = { file: `dir${text}/main.tf`, line: 2, column: 1, endLine: 2, endColumn: 4 };
  const address = `aws_instance.web["${text}"]`;
  const words = { address, message: `${text}message`, evidence: [`${text}evidence`], sourceLine: `${text}source` };
  return reportOf({
    findings: [
      finding({ ...words, location, fix: `${text}fix\n${text}paste` }),
      finding({ ...words, severity: "warning", location: null, input: `${text}plan.json`, fingerprint: "second" }),
      finding({ ...words, severity: "note", rule: `site/${text}rule`, fix: `${text}advice`, fingerprint: "third" }),
    ],
    unchecked: [undecided({ address, reason: `${text}undecidable` })],
    notices: [`${text}noteworthy`],
    failures: [{ rule: "site/broken", address, message: `${text}thrown` }],
    unmodelled: [{ type: "google_compute_instance", addresses: [`google_compute_instance.other${text}`] }],
  });
}

export const HOSTILE_TEXTS = [
  "\n::error::forged",
  "\r::error::forged",
  "::set-output name=x::y",
  "  \u00a0::add-mask::x",
  "\u200b::error::forged",
  "a ##[error]forged ##vso[task.complete]",
  "%0A::error::forged %25 a,b:c",
  "| a | b |",
  "` `` ```\n```\n# heading",
  '<script>alert(1)</script><!-- ]]> &amp; "quoted" ',
  "[link](https://example.org) ![image](x) **bold** _slanted_ ~~gone~~ @someone ",
  "\u001b[2J\u001b]0;title\u0007\u009b31m\u0000",
  "\u202ereversed\u2028\u0085\ud800\uffff",
  "1. - + --- {0}",
];

/** The lines that a GitHub runner would take as workflow commands. */
export function commandsIn(output) {
  return output.split(/\r\n|\r|\n/).filter((line) => /^[\s\p{Cf}]*::|##(vso)?\[/u.test(line));
}
