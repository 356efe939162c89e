import { expect, test } from "vitest";
import { checkCase, findingsOf } from "../../test/harness.js";
import { BASICS, CLOSED, cloudConfig, openstack, script, summaryOf, verdictOn } from "../../test/networks.js";

const PROXY = { internet: "proxy", dns: "provided" };
const EXPORT = "export https_proxy=http://10.0.0.5:3128";
const CURL = "curl -fO https://example.org/x";
const APT = "apt: { proxy: 'http://10.0.0.5:3128' }";
const RESOLVER = "echo nameserver 192.0.2.9 > /etc/resolv.conf";

test.each([
  ["the proxy comes first", "clean", openstack({ boot: script(`${EXPORT}\n${CURL}`) }), PROXY],
  ["the proxy comes afterwards", "configured-too-late error", openstack({ boot: script(`${CURL}\n${EXPORT}`) }), PROXY],
  ["there is no proxy", "configured-too-late error", openstack(), PROXY],
  [
    "the proxy is for another program",
    "configured-too-late error",
    openstack({ boot: cloudConfig(`${APT}\nruncmd: [${CURL}]`) }),
    PROXY,
  ],
  ["closed groups are no second fault", "configured-too-late error", openstack({ group: CLOSED, more: BASICS }), PROXY],
  [
    "a late proxy on a subnet with no router",
    "configured-too-late error",
    openstack({ joined: false, boot: script(`${CURL}\n${EXPORT}`) }),
  ],
  ["a late proxy that is not needed", "clean", openstack({ boot: script(`${CURL}\n${EXPORT}`) })],
  [
    "a late resolver",
    "configured-too-late error",
    openstack({ boot: script(`${CURL}\n${RESOLVER}`) }),
    { dns: "none" },
  ],
])("%s", async (_, expected, hcl, facts) => {
  expect(await verdictOn(hcl, facts)).toBe(expected);
});

test("a late gateway", async () => {
  const [finding] = findingsOf(await checkCase("net-gateway-set-after-collections"), "network/configured-too-late");
  expect(finding).toMatchObject({ severity: "error", sourceLine: expect.stringContaining("gateway_ip") });
});

test("a declared fetch may bring its own proxy", async () => {
  const settings = {
    networks: [{ match: "*", ...PROXY }],
    instances: [{ match: "*", fetches: ["https://example.org"] }],
  };
  const report = await checkCase("net-router-without-external-network", { files: { "tfcheck.yaml": settings } });
  expect(summaryOf(report)).toBe("configured-too-late unchecked");
});
