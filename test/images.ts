/** A manifest in which each `name: [uid, gid, home?]` is a user with a group of its own. */
export function image(name, accounts, sections = {}) {
  const entries = Object.entries(accounts);
  return {
    version: 1,
    name,
    users: Object.fromEntries(entries.map(([account, [uid, gid, home]]) => [account, { uid, gid, home }])),
    groups: Object.fromEntries(entries.map(([account, [, gid]]) => [account, { gid }])),
    subuids: {},
    subgids: {},
    ...sections,
  };
}
