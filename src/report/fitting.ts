/** Takes, in order, each item that still fits in `limit` bytes with a separator. */
export function fitting<T>(items: readonly T[], limit: number, textOf: (item: T) => string): T[] {
  let room = limit;
  return items.filter((item) => {
    const size = Buffer.byteLength(textOf(item)) + 2;
    if (size > room) return false;
    room -= size;
    return true;
  });
}
