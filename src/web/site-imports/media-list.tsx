import { useState } from 'react';
import type { SiteMedia, SiteScanDetail } from '../../contract/site-imports.js';
import { useCan } from '../app/index.js';
import { Button, Checkbox, formatNumber, Input, plural, Select } from '../ui/index.js';
import { ImportDialog } from './import-dialog.js';
import { canImport, MediaTable } from './media-table.js';
import { readable } from './scan-status.js';

const rowsPerStep = 100;

const views: Record<string, (item: SiteMedia) => boolean> = {
  'All files': () => true,
  Pictures: (item) => item.mediaType === 'image',
  'Video and sound': (item) => item.mediaType === 'video' || item.mediaType === 'audio',
  Documents: (item) => item.mediaType === 'document',
  Fonts: (item) => item.mediaType === 'font',
  Broken: (item) => item.broken,
  'Not imported': canImport,
};

/** Everything starts out chosen. The filters narrow the choice too, so that what is imported is what is listed. */
export function MediaList({ scan }: { scan: SiteScanDetail }) {
  const canWrite = useCan()('assets:write');
  const [view, setView] = useState('All files');
  const [text, setText] = useState('');
  const [shown, setShown] = useState(rowsPerStep);
  const [leftOut, setLeftOut] = useState<ReadonlySet<string>>(new Set());
  const [importing, setImporting] = useState<SiteMedia[]>();

  const fold = (words: string) => words.normalize().toLowerCase();
  const listed = scan.media.filter(
    (item) => views[view]?.(item) && fold(readable(item.originalUrl)).includes(fold(text)),
  );
  const isChosen = (item: SiteMedia) => canImport(item) && !leftOut.has(item.id);
  const available = listed.filter(canImport);
  const chosen = listed.filter(isChosen);
  function choose(items: SiteMedia[], wanted: boolean) {
    const next = new Set(leftOut);
    for (const { id } of items) next[wanted ? 'delete' : 'add'](id);
    setLeftOut(next);
  }

  return (
    <section aria-label="Files found" className="flex flex-col gap-3">
      <div className="flex flex-wrap items-center gap-2">
        <Input
          type="search"
          aria-label="Filter by address"
          placeholder="Filter by address"
          value={text}
          onChange={({ target }) => setText(target.value)}
          className="max-w-56 flex-1 basis-32"
        />
        <Select aria-label="Show" value={view} onChange={({ target }) => setView(target.value)}>
          {Object.keys(views).map((name) => (
            <option key={name}>{name}</option>
          ))}
        </Select>
        {canWrite && available.length > 0 && (
          <div className="ml-auto flex items-center gap-4">
            <Checkbox
              label="Choose all"
              checked={chosen.length === available.length}
              onChange={({ target }) => choose(available, target.checked)}
            />
            <Button variant="primary" disabled={chosen.length === 0} onClick={() => setImporting(chosen)}>
              Import {plural(chosen.length, 'file')}
            </Button>
          </div>
        )}
      </div>
      <MediaTable
        media={listed.slice(0, shown)}
        choice={canWrite ? { has: isChosen, set: (item, wanted) => choose([item], wanted) } : undefined}
      />
      {listed.length > shown && (
        <Button className="self-center" onClick={() => setShown(shown * 2)}>
          Show more of the {formatNumber(listed.length)}
        </Button>
      )}
      {importing && <ImportDialog scanId={scan.id} media={importing} onClose={() => setImporting(undefined)} />}
    </section>
  );
}
