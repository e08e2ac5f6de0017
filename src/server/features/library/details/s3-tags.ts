export interface TagPair {
  key: string;
  value: string;
}

/** An S3 tag as the library writes it. S3 allows `=` in a key but no backslash, which can therefore mark it. */
export function tagFromPair({ key, value }: TagPair): string {
  const escaped = key.replaceAll('=', '\\=');
  return value === '' ? escaped : `${escaped}=${value}`;
}

/** A file's tags as S3 shows them. Keys must be unique there, so of `size=s` and `size=m` the second is all key. */
export function pairsOfTags(tags: string[]): TagPair[] {
  const pairs = tags.map((tag) => {
    const cut = tag.search(/(?<!\\)=./);
    const key = (cut > 0 ? tag.slice(0, cut) : tag).replaceAll('\\=', '=');
    return { key, value: cut > 0 ? tag.slice(cut + 1) : '' };
  });
  const taken = new Set(pairs.filter(({ value }) => value === '').map(({ key }) => key));
  return pairs.map(({ key, value }) => {
    if (value !== '' && taken.has(key)) return { key: `${key}=${value}`, value: '' };
    taken.add(key);
    return { key, value };
  });
}
