interface Page<Item> {
  items: Item[];
  nextCursor?: string | null;
}

/** Every item of a paged list. Give `pageSize` for a list whose last page also has a cursor. */
export async function* paginate<Item>(
  readPage: (cursor: string | undefined) => Promise<Page<Item>>,
  pageSize = 0,
): AsyncGenerator<Item> {
  let cursor: string | undefined;
  do {
    const { items, nextCursor } = await readPage(cursor);
    yield* items;
    cursor = items.length < pageSize ? undefined : (nextCursor ?? undefined);
  } while (cursor);
}
