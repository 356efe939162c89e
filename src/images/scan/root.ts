import { InputError } from "../../support/errors.js";
import type { Tree } from "./tree.js";

async function ostreeDeployments(tree: Tree): Promise<string[]> {
  const deployments: string[] = [];
  for (const system of await tree.list("/ostree/deploy")) {
    const directory = `/ostree/deploy/${system}/deploy`;
    for (const name of await tree.list(directory)) deployments.push(`${directory}/${name}`);
  }
  return deployments;
}

async function holdsAccounts(tree: Tree): Promise<boolean> {
  return (await tree.typeOf("/etc/passwd")) === "file" || (await tree.typeOf("/usr/lib/passwd")) === "file";
}

/** The operating system's root: the tree itself, its ostree deployment, or the one folder that it holds. */
export async function findRoot(tree: Tree): Promise<Tree | undefined> {
  if (await holdsAccounts(tree)) return tree;
  const top = (await tree.list("/")).filter((name) => name !== "lost+found");
  const roots: Tree[] = [];
  for (const directory of top.length === 1 && top[0] !== "ostree" ? top : await ostreeDeployments(tree)) {
    const candidate = await tree.subtree(directory);
    if (candidate && (await holdsAccounts(candidate))) roots.push(candidate);
  }
  if (roots.length > 1)
    throw new InputError(`the image has ${roots.length} ostree deployments: scan the directory of the one that boots`);
  return roots[0];
}
