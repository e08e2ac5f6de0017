import { LoaderCircle, Search } from 'lucide-react';
import { type KeyboardEvent, useState } from 'react';
import { Dialog, Kbd, messageOf } from '../ui/index.js';
import { type PaletteEntry, usePaletteEntries } from './palette-entries.js';

const reveal = (element: HTMLElement | null) => {
  element?.scrollIntoView({ block: 'nearest' });
};

export function Palette({ onClose }: { onClose(): void }) {
  const [text, setText] = useState('');
  const [cursor, setCursor] = useState(0);
  const { entries, searching, error } = usePaletteEntries(text.trim());
  const active = Math.min(cursor, entries.length - 1);

  function choose(entry: PaletteEntry | undefined) {
    if (!entry) return;
    onClose();
    entry.run();
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.nativeEvent.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) setCursor((active + step + entries.length) % entries.length || 0);
    else if (event.key === 'Enter') choose(entries[active]);
    else return;
    event.preventDefault();
  }

  return (
    <Dialog bare size="md" title="Search" onClose={onClose}>
      <div className="flex items-center gap-3 border-b px-4 text-muted">
        {searching ? <LoaderCircle className="animate-spin" /> : <Search />}
        <input
          role="combobox"
          aria-label="Search"
          aria-expanded={entries.length > 0}
          aria-controls="palette-entries"
          aria-activedescendant={active < 0 ? undefined : `palette-entry-${active}`}
          placeholder="Search files, text in PDFs, and pages"
          maxLength={200}
          autoComplete="off"
          value={text}
          onChange={({ target }) => {
            setText(target.value);
            setCursor(0);
          }}
          onKeyDown={onKeyDown}
          className="h-12 min-w-0 flex-1 text-base text-ink outline-none placeholder:text-muted"
        />
      </div>
      <div
        id="palette-entries"
        role="listbox"
        aria-label="Results"
        hidden={entries.length === 0}
        className="max-h-[min(24rem,60dvh)] scroll-p-1.5 overflow-y-auto p-1.5"
      >
        {entries.map((entry, index) => (
          <button
            key={entry.id}
            id={`palette-entry-${index}`}
            ref={index === active ? reveal : undefined}
            type="button"
            role="option"
            tabIndex={-1}
            aria-selected={index === active}
            onPointerMove={() => setCursor(index)}
            onClick={() => choose(entry)}
            className="flex h-9 w-full items-center gap-2.5 rounded-md px-2.5 text-left aria-selected:bg-subtle"
          >
            <entry.icon className="text-muted" />
            <span className="max-w-2/3 shrink-0 truncate">{entry.label}</span>
            <span className="ml-auto truncate pl-3 text-xs text-muted">{entry.detail}</span>
          </button>
        ))}
      </div>
      {(error || entries.length === 0) && (
        <p role="status" className="px-4 py-8 text-center text-muted wrap-anywhere">
          {error ? messageOf(error) : searching ? 'Searching…' : `Nothing matches “${text.trim()}”.`}
        </p>
      )}
      <p className="flex items-center gap-1.5 border-t px-4 py-2 text-xs text-muted pointer-coarse:hidden">
        <Kbd>↑</Kbd>
        <Kbd>↓</Kbd> move <span className="w-2" />
        <Kbd>Enter</Kbd> open <span className="w-2" />
        <Kbd>Esc</Kbd> close
      </p>
    </Dialog>
  );
}
