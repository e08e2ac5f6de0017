import { keepPreviousData } from '@tanstack/react-query';
import { X } from 'lucide-react';
import { type KeyboardEvent, useId, useState } from 'react';
import { useApi } from '../app/index.js';
import { type FormValues, Input } from '../ui/index.js';

/** The workspace's tags that begin with `typed`, for an input's `list`. */
export function TagSuggestions({ id, typed }: { id: string; typed: string }) {
  const query = { prefix: typed.trim(), limit: 20 };
  const tags = useApi('GET /api/tags', { query }, { staleTime: 30_000, placeholderData: keepPreviousData }).data?.items;
  return (
    <datalist id={id}>
      {tags?.map((tag) => (
        <option key={tag} value={tag} />
      ))}
    </datalist>
  );
}

const splitTags = (typed: string): string[] => typed.split(',').flatMap((tag) => tag.trim() || []);

/** The tags of a `TagInput`, with what was typed but not yet entered. */
export const readTags = ({ all, text }: FormValues, name: string): string[] => [
  ...new Set([...all(name), ...splitTags(text(`${name}-typed`))]),
];

/** A list of tags for a `Form`. Enter or a comma ends a tag. */
export function TagInput({ name, initial = [] }: { name: string; initial?: string[] }) {
  const [tags, setTags] = useState(initial);
  const [typed, setTyped] = useState('');
  const suggestions = useId();
  function onKeyDown(event: KeyboardEvent) {
    if (!['Enter', ','].includes(event.key) || event.nativeEvent.isComposing || typed.trim() === '') return;
    event.preventDefault();
    setTags([...new Set([...tags, ...splitTags(typed)])]);
    setTyped('');
  }
  return (
    <>
      <Input
        name={`${name}-typed`}
        list={suggestions}
        value={typed}
        maxLength={520}
        autoComplete="off"
        onChange={({ target }) => setTyped(target.value)}
        onKeyDown={onKeyDown}
      />
      <TagSuggestions id={suggestions} typed={typed} />
      <div className="flex flex-wrap gap-1 empty:hidden">
        {tags.map((tag) => (
          <button
            key={tag}
            type="button"
            aria-label={`Remove ${tag}`}
            onClick={() => setTags(tags.filter((other) => other !== tag))}
            className="inline-flex h-6 max-w-full items-center gap-1 rounded-full bg-subtle px-2 text-xs font-medium hover:bg-line"
          >
            <span className="truncate">{tag}</span>
            <X className="size-3" />
          </button>
        ))}
      </div>
      {tags.map((tag) => (
        <input key={tag} type="hidden" name={name} value={tag} />
      ))}
    </>
  );
}
