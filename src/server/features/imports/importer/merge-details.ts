import { detailsChange, type FileDetails, maxTags } from '../../../../contract/details.js';
import type { WorkspaceActor } from '../../core/events/index.js';
import type { Services } from '../../feature.js';
import { changeDetails, detailsOf } from '../../library/details/index.js';
import { applyVisibility, type FileRow } from '../../library/files/index.js';
import type { LockedTx } from '../../locked.js';
import type { SourceDetails } from './sources/source.js';

/** Takes the source's value only where people have not changed the one that it gave before. */
const choose = <Value>(before: Value, source: Value, here: Value): Value => (here === before ? source : here);

function merge(before: SourceDetails, source: SourceDetails, here: FileDetails): FileDetails {
  const earlierTags = new Set(before.tags);
  const sourceTags = new Set(source.tags);
  const names = new Set([...Object.keys(here.fields), ...Object.keys(source.fields ?? {})]);
  const fieldOf = ({ fields = {} }: SourceDetails, name: string) =>
    Object.hasOwn(fields, name) ? fields[name] : undefined;
  const fields = [...names].map((name) => [
    name,
    choose(fieldOf(before, name), fieldOf(source, name), fieldOf(here, name)),
  ]);
  const text = (name: 'alt' | 'description') => choose(before[name]?.trim() || null, source[name] ?? null, here[name]);
  const keptTags = here.tags.filter((tag) => sourceTags.has(tag) || !earlierTags.has(tag));
  return {
    alt: text('alt'),
    description: text('description'),
    tags: [...new Set([...keptTags, ...[...sourceTags].filter((tag) => !earlierTags.has(tag))])],
    fields: Object.fromEntries(fields.filter(([, value]) => value !== undefined)),
  };
}

const isBlank = ({ alt, description, tags = [], fields = {} }: SourceDetails): boolean =>
  !alt && !description && tags.length === 0 && Object.keys(fields).length === 0;

const words = { alt: 'alt text', description: 'description', tags: 'tags', fields: 'fields' } as const;

/**
 * Brings what the source has changed since `before` to the file. It may close a file, but never opens one.
 * Resolves with a note on what did not fit, or null.
 */
export async function mergeDetails(
  services: Services,
  tx: LockedTx,
  by: WorkspaceActor,
  file: FileRow,
  { before, source }: { before: SourceDetails; source: SourceDetails },
): Promise<string | null> {
  if (source.isPrivate && !before.isPrivate) await applyVisibility(services, tx, by, file, 'private');
  if (isBlank(before) && isBlank(source)) return null;
  const merged = merge(before, source, await detailsOf(tx, file.id));
  const notes = merged.tags.length > maxTags ? [`Only ${maxTags} of its ${merged.tags.length} tags were kept`] : [];
  const wanted = { ...merged, tags: merged.tags.slice(0, maxTags) };
  const change = {};
  for (const name of Object.keys(words) as (keyof typeof words)[]) {
    const { data } = detailsChange.safeParse({ [name]: wanted[name] });
    if (data) Object.assign(change, data);
    else notes.push(`Its ${words[name]} did not fit a file's limits`);
  }
  await changeDetails(tx, file, change);
  return notes.join('. ') || null;
}
