/** Cuts a stream into consecutive runs of at least `size` bytes, the last excepted. Read each before the next. */
export async function* splitStream(source: AsyncIterable<Buffer>, size: number): AsyncIterable<AsyncIterable<Buffer>> {
  const chunks = source[Symbol.asyncIterator]();
  let ended = false;
  async function next(): Promise<Buffer | undefined> {
    const { done, value } = await chunks.next();
    ended = done === true;
    return value;
  }
  async function* run(first: Buffer): AsyncIterable<Buffer> {
    let length = 0;
    for (let chunk: Buffer | undefined = first; chunk; chunk = length < size ? await next() : undefined) {
      length += chunk.length;
      yield chunk;
    }
  }
  while (!ended) {
    const first = await next();
    if (first) yield run(first);
  }
}
