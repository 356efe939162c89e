import { describe, expect, test } from "vitest";
import { scratch } from "../../test/harness.js";
import { change, create, keep, planOf, refers, UNKNOWN } from "../../test/plans.js";
import { loadSource } from "../hcl/index.js";
import { Unknown } from "../model/value.js";
import { readPlan } from "../plan/plan.js";
import { JoinedStack } from "./joined-stack.js";

async function stackOf(json, hcl) {
  const source = hcl && (await loadSource(scratch({ "main.tf": hcl }), { variables: [], env: {} }));
  return new JoinedStack({ plan: json && readPlan(json), source, onSensitive() {} });
}

const portLink = (stack, address = "x_vm.a") => stack.resource(address).link(["port"], ["x_port", "data.x_port"]);
const keyed = (block, after) => ["a", "b"].map((key) => create(`${block}["${key}"]`, after));

describe("without source", () => {
  test("an omitted computed attribute is unset, and a configured one is unknown", async () => {
    const expressions = { "x_vm.a": { port: refers("local.port") } };
    const stack = await stackOf(planOf([create("x_vm.a", { port: UNKNOWN, zone: UNKNOWN })], { expressions }));
    expect(stack.resource("x_vm.a").get("zone")).toBeNull();
    expect(stack.resource("x_vm.a").get("port")).toBeInstanceOf(Unknown);
    expect(portLink(stack).kind).toBe("unknown");
  });

  test("what a deferred data source will find is unknown, not unset", async () => {
    const stack = await stackOf(planOf([change("data.x_net.a", ["read"], null, { cidr: UNKNOWN })]));
    expect(stack.resource("data.x_net.a").get("cidr")).toBeInstanceOf(Unknown);
  });

  test("a dynamic block's attributes are unknown, not unset", async () => {
    const stack = await stackOf(planOf([create("x_vm.a", { network: [{ port: UNKNOWN }] })]));
    expect(stack.resource("x_vm.a").get("network", 0, "port")).toBeInstanceOf(Unknown);
  });

  test("a constant that is really a template of the JSON syntax is unknown", async () => {
    const expressions = { "x_vm.a": { name: { constant_value: "${uuid()}" } } };
    const stack = await stackOf(planOf([create("x_vm.a", { name: UNKNOWN })], { expressions }));
    expect(stack.resource("x_vm.a").get("name")).toBeInstanceOf(Unknown);
  });

  test("an unknown value does not come from a resource whose id is known", async () => {
    const expressions = { "x_vm.a": { port: refers("var.wanted", "x_port.p.id") } };
    const stack = await stackOf(
      planOf([keep("x_port.p", { id: "1" }), create("x_vm.a", { port: UNKNOWN })], { expressions }),
    );
    expect(portLink(stack).kind).toBe("unknown");
  });

  test("an id is followed through another resource whose index is hidden", async () => {
    const expressions = {
      "x_bind.b": { port: refers("x_port.p", "each.key") },
      "x_vm.a": { port: refers("x_bind.b", "var.zone") },
    };
    const changes = [
      ...keyed("x_port.p"),
      ...keyed("x_bind.b", { port: UNKNOWN }),
      create("x_vm.a", { port: UNKNOWN }),
    ];
    const { resources } = portLink(await stackOf(planOf(changes, { expressions })));
    expect(resources.map(({ address }) => address)).toEqual(['x_port.p["a"]', 'x_port.p["b"]']);
  });

  test("a known id prefers the managed resource, and may lie outside the plan", async () => {
    const ports = [change("data.x_port.p", ["read"], null, { id: "1" }), keep("x_port.p", { id: "1" })];
    const stack = await stackOf(planOf([...ports, create("x_vm.a", { port: "1" }), create("x_vm.b", { port: "2" })]));
    expect(portLink(stack).resource.address).toBe("x_port.p");
    expect(portLink(stack, "x_vm.b")).toEqual({ kind: "outside", id: "2" });
  });

  test("each.key alone pairs instances, and anything more leaves candidates", async () => {
    const expressions = {
      "x_vm.plain": { port: refers("x_port.p", "each.key") },
      "x_vm.mapped": { port: refers("x_port.p", "var.table", "each.key") },
    };
    const machines = [...keyed("x_vm.plain", { port: UNKNOWN }), ...keyed("x_vm.mapped", { port: UNKNOWN })];
    const stack = await stackOf(planOf([...keyed("x_port.p"), ...machines], { expressions }));
    expect(portLink(stack, 'x_vm.plain["b"]').resource.address).toBe('x_port.p["b"]');
    const [first, second] = ["a", "b"].map((key) => portLink(stack, `x_vm.mapped["${key}"]`));
    expect(first.kind).toBe("either");
    expect(first.resources).toBe(second.resources);
  });

  test("the order is known only where no local hides it", async () => {
    const expressions = { "x_vm.a": { port: refers("x_port.p.id") }, "x_vm.b": { port: refers("local.port") } };
    const blocks = { "x_port.p": { depends_on: ["x_route.r"] } };
    const changes = ["x_vm.a", "x_vm.b", "x_port.p", "x_route.r", "x_route.s"].map((address) => create(address));
    const stack = await stackOf(planOf(changes, { expressions, blocks }));
    const waits = (first, second) => stack.waitsFor(stack.resource(first), stack.resource(second));
    expect(waits("x_vm.a", "x_route.r")).toBe(true);
    expect(waits("x_vm.a", "x_route.s")).toBe(false);
    expect(waits("x_vm.b", "x_route.s")).toBeInstanceOf(Unknown);
  });
});

describe("with source", () => {
  const hcl = `
    resource "x_port" "p" { for_each = toset(["a", "b"]) }
    locals { ports = { for key, port in x_port.p : key => port.id } }
    resource "x_vm" "a" {
      port = local.ports["b"]
      zone = "added after planning"
    }`;
  const expressions = { "x_vm.a": { port: refers("local.ports") } };
  const json = planOf([...keyed("x_port.p"), create("x_vm.a", { port: UNKNOWN, zone: UNKNOWN })], { expressions });

  test("a link through a local is exact", async () => {
    expect(portLink(await stackOf(json, hcl)).resource.address).toBe('x_port.p["b"]');
  });

  test("an argument that the plan's configuration lacks is stale, and is not believed", async () => {
    const machine = (await stackOf(json, hcl)).resource("x_vm.a");
    expect(machine.get("zone")).toBeNull();
    expect([...machine.stale]).toEqual(["zone"]);
  });

  test("with no plan, everything is new and links are exact", async () => {
    const stack = await stackOf(undefined, hcl);
    expect(stack.resources.map(({ action }) => action)).toEqual(["create", "create", "create"]);
    expect(portLink(stack).resource.address).toBe('x_port.p["b"]');
  });
});

test.each([
  ["", true],
  ["lifecycle { enabled = false }", false],
])("a plan that lacks a block with %j is partial: %s", async (body, partial) => {
  const json = { ...planOf([create("x_vm.a"), create("x_vm.b")]), resource_changes: [create("x_vm.a")] };
  const stack = await stackOf(json, `resource "x_vm" "a" {}\nresource "x_vm" "b" {\n${body}\n}`);
  expect(stack.partial !== undefined).toBe(partial);
});
