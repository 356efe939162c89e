import { createHash } from "node:crypto";
import { memoize } from "../../support/collections.js";
import { listOf } from "../../support/words.js";
import type { ManifestDiff } from "../diff.js";
import { shellWord, showName } from "../text.js";
import { gidMoves, type Move, type Moves, uidMoves } from "./moves.js";

// Exchanged ids make a file's present owner ambiguous, so the script first records every owner, and then changes
// only files that still match the record. It takes paths from fresh walks, never from the record, so a link that
// appears between two runs is not followed. What chown would clear is saved by inode (and a file's mtime, since
// inodes are reused), which also gets hard links right. `@{` stands for the shell's `${`.
const PROCEDURE = String.raw`journal=.tfcheck-migration work=.tfcheck-migration/work
fail() { echo "$*" >&2; exit 1; }
mark() { echo "$1 $migration" >$journal/next; sync -f .; mv $journal/next $journal/state; sync -f .; }
optional() { if hash "$1" 2>/dev/null; then "$@"; fi; }
# Lists entries of this filesystem alone, following no link.
walk() { find . -xdev -path ./$journal -prune -o "$@" | sed -nz "s/^$(stat -c %d .) //p"; }
owners() { walk -printf '%D %U:%G %p\0' | sort -z; }
inodes() { walk "$@" '(' -type d -printf '%D %i %p\0' -o ! -type l -printf '%D %i-%T@ %p\0' ')'; }
new_acl() {
  while read -r line; do
    if [[ $line =~ ^(.*(user|group)):([0-9]+)(:.*) ]]; then
      "new_@{BASH_REMATCH[2]}" "@{BASH_REMATCH[3]}"; line=@{BASH_REMATCH[1]}:$id@{BASH_REMATCH[4]}
    fi
    echo "$line"
  done
}
set_caps() {
  [[ $1 =~ (.*)\ \[rootid=([0-9]+) ]] || { setcap "$1" "$2"; return; }
  new_user "@{BASH_REMATCH[2]}"; setcap -n "$id" "@{BASH_REMATCH[1]}" "$2"
}
# Saves every owner, and by inode what chown would clear or leave stale.
record() {
  rm -rf $work; mkdir $work; owners >$work/owners
  inodes -perm /6000 | while IFS= read -rd '' entry; do stat -c %a "@{entry#* }" >"$work/@{entry%% *}.mode"; done
  inodes | while mapfile -td '' -n 200 batch && ((@{#batch[@]})); do
    found=$(optional getcap "@{batch[@]#* }" && optional getfacl -ns "@{batch[@]#* }")
    for entry in @{found:+"@{batch[@]}"}; do
      file=@{entry#* } saved=$work/@{entry%% *}
      caps=$(optional getcap -n "$file"); acl=$(optional getfacl -cnEs "$file")
      if [[ $caps ]]; then echo "@{caps#"$file "}" >"$saved.caps"; fi
      if [[ $acl ]]; then new_acl <<<"$acl" >"$saved.acl"; fi
    done
  done
}

((EUID == 0)) || fail "Run this as root."
hash getcap getfacl || echo "Without getcap, file capabilities are lost; without getfacl, ACLs keep old ids." >&2
[[ -e $journal ]] || mkdir -m 700 $journal
[[ -O $journal && ! -L $journal ]] || fail "$journal is not root's directory."
exec 9>$journal/lock; flock -n 9 || fail "Another migration is running."
case $(cat $journal/state 2>/dev/null) in
  "finished $migration") rm -rf $work; echo "Already migrated."; exit ;;
  "started $migration") echo "Resuming." ;;
  started*) fail "A different migration was interrupted here. Finish it first." ;;
  *) record; mark started ;;
esac
# Only files that still have their recorded owner change, so none is moved twice.
owners | comm -z -12 - $work/owners >$work/pending
cut -zd ' ' -f 1 $work/pending | uniq -z | while IFS=: read -rd '' uid gid; do
  new_user "$uid"; owner=$id; new_group "$gid"; owner+=:$id
  [[ $owner == "$uid:$gid" ]] || sed -nz "s/^$uid:$gid //p" $work/pending | xargs -0 chown -h "+@{owner/:/:+}"
done
inodes | while IFS= read -rd '' entry; do
  file=@{entry#* } saved=$work/@{entry%% *}
  if [[ -e $saved.acl ]]; then setfacl -n --set-file="$saved.acl" "$file"; fi
  if [[ -e $saved.mode ]]; then chmod "$(<"$saved.mode")" "$file"; fi
  if [[ -e $saved.caps ]]; then set_caps "$(<"$saved.caps")" "$file"; fi
done
mark finished; rm -rf $work; echo "Migrated."`.replaceAll("@{", "${");

function branch({ names, from, to, count }: Move): string {
  const who = listOf(names.map(showName));
  if (count === 1) return `  if (($1 == ${from})); then id=${to}; fi # ${who}`;
  const test = `$1 >= ${from} && $1 <= ${from + count - 1}`;
  return `  if ((${test})); then id=$(($1 - ${from} + ${to})); fi # subordinate ids of ${who}`;
}

function mapping(name: string, { moves, ambiguous }: Moves): string[] {
  const undecided = ambiguous.map(
    ({ names, id }) => `  # ${id} is left alone: ${listOf(names.map(showName))} shared it, and now differ.`,
  );
  return [`${name}() {`, "  id=$1", ...moves.map(branch), ...undecided, "}"];
}

const bodyOf = memoize((diff: ManifestDiff): string | undefined => {
  const [uids, gids] = [uidMoves(diff), gidMoves(diff)];
  if (uids.moves.length + gids.moves.length === 0) return undefined;
  const numbers = [uids, gids].map(({ moves }) => moves.map(({ from, to, count }) => [from, to, count]));
  const identity = JSON.stringify([diff.before.name, diff.after.name, numbers]);
  const migration = createHash("sha256").update(identity).digest("hex").slice(0, 12);
  return [...mapping("new_user", uids), ...mapping("new_group", gids), `migration=${migration}`, PROCEDURE].join("\n");
});

/**
 * A bash script that gives a volume's files the new image's ids, or undefined when no id has a new value.
 * It moves every account, stateful or not, because one account's new id may be another's old one.
 */
export function migrationScript(diff: ManifestDiff, mountPoint?: string): string | undefined {
  const body = bodyOf(diff);
  if (body === undefined) return undefined;
  return [
    "#!/bin/bash",
    `# Moves a volume's files from the ids of ${showName(diff.before.name)} to those of ${showName(diff.after.name)}.`,
    "# Run it as root, before anything uses the volume under the new ids. If it is interrupted, run it again.",
    "set -euo pipefail; export LC_ALL=C CDPATH=",
    mountPoint === undefined
      ? 'cd -- "${1:?give the mount point}"'
      : `volume=${shellWord(mountPoint)}; cd -- "\${1:-$volume}"`,
    body,
  ].join("\n");
}
