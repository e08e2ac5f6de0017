import { useState } from 'react';
import type { FileEntry } from '../../contract/files.js';
import { Button, Dialog, FileIcon, formatBytes, Loaded, plural, Select } from '../ui/index.js';
import { chooserRow, FolderChooser } from './folder-chooser.js';
import { useBuckets } from './workspace.js';

export type PickedFile = FileEntry & { assetId: string; bucketId: string };

export interface FilePickerDialogProps {
  title: string;
  multiple?: boolean;
  /** Files that fail it cannot be chosen. */
  accept?(file: FileEntry): boolean;
  onPick(files: [PickedFile, ...PickedFile[]]): void;
  onClose(): void;
}

export default function FilePickerDialog({ title, multiple, accept, onPick, onClose }: FilePickerDialogProps) {
  const buckets = useBuckets();
  const [place, setPlace] = useState<{ bucketId?: string; path: string }>({ path: '' });
  const [chosen, setChosen] = useState<PickedFile[]>([]);
  const bucketId = place.bucketId ?? buckets.data?.[0]?.id ?? '';

  function finish([first, ...others]: PickedFile[]) {
    if (first) onPick([first, ...others]);
    onClose();
  }

  function renderFile(entry: FileEntry) {
    const file = { ...entry, assetId: entry.objectAssetId, bucketId };
    const others = chosen.filter(({ assetId }) => assetId !== file.assetId);
    const checked = others.length < chosen.length;
    const disabled = accept?.(entry) === false;
    const content = (
      <>
        <FileIcon contentType={file.contentType} />
        <span className="flex-1 truncate">{file.name}</span>
        <span className="text-xs text-muted">{formatBytes(file.size)}</span>
      </>
    );
    return multiple ? (
      <label key={file.assetId} className={`${chooserRow} has-disabled:opacity-50`}>
        <input
          type="checkbox"
          {...{ checked, disabled }}
          onChange={() => setChosen(checked ? others : [...chosen, file])}
        />
        {content}
      </label>
    ) : (
      <button
        key={file.assetId}
        type="button"
        disabled={disabled}
        className={chooserRow}
        onClick={() => finish([file])}
      >
        {content}
      </button>
    );
  }

  const footer = multiple && (
    <Button variant="primary" disabled={chosen.length === 0} onClick={() => finish(chosen)}>
      Choose {plural(chosen.length, 'file')}
    </Button>
  );
  return (
    <Dialog size="md" {...{ title, footer, onClose }}>
      <Loaded query={buckets}>
        {(all) =>
          all.length === 0 ? (
            <p className="text-muted">This workspace has no files yet. Upload some under Files first.</p>
          ) : (
            <>
              <Select
                aria-label="Bucket"
                value={bucketId}
                onChange={({ target }) => setPlace({ bucketId: target.value, path: '' })}
              >
                {all.map(({ id, name }) => (
                  <option key={id} value={id}>
                    {name}
                  </option>
                ))}
              </Select>
              <FolderChooser
                bucketId={bucketId}
                path={place.path}
                onNavigate={(path) => setPlace({ bucketId, path })}
                renderFile={renderFile}
              />
            </>
          )
        }
      </Loaded>
    </Dialog>
  );
}
