/** Works through items with a few workers. It ends only when all have stopped, and then throws the first failure. */
export async function inParallel<Item>(
  items: Iterable<Item> | AsyncIterable<Item>,
  workers: number,
  work: (item: Item) => Promise<void>,
): Promise<void> {
  const shared = (async function* () {
    yield* items;
  })();
  const worker = async () => {
    for await (const item of shared) await work(item);
  };
  for (const result of await Promise.allSettled(Array.from({ length: workers }, worker))) {
    if (result.status === 'rejected') throw result.reason;
  }
}
