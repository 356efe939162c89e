/** Only `*` and `?` are special, so brackets in addresses are literal. Never slower than pattern × text. */
export function matchesGlob(pattern: string, text: string): boolean {
  let at = 0;
  let star = -1;
  let starEnd = 0;
  for (let position = 0; position < text.length; ) {
    if (pattern[at] === "*") {
      star = at++;
      starEnd = position;
    } else if (pattern[at] === "?" || pattern[at] === text[position]) {
      at++;
      position++;
    } else if (star < 0) {
      return false;
    } else {
      at = star + 1;
      position = ++starEnd;
    }
  }
  while (pattern[at] === "*") at++;
  return at === pattern.length;
}

/** How every `match` in tfcheck.yaml works: on the address, or on the `name` attribute. */
export function matchesResource(pattern: string, resource: { address?: string; name?: string }): boolean {
  return [resource.address, resource.name].some((text) => text !== undefined && matchesGlob(pattern, text));
}
