import { useState } from 'react';
import { FolderChooser } from '../app/folder-chooser.js';
import { nameOf, parentOf } from '../app/index.js';
import { Button, Dialog, openDialog, toast } from '../ui/index.js';
import { describe, type Entry } from './entries.js';
import { forEach } from './for-each.js';
import { keyIn, relocate } from './name-dialog.js';

export async function moveTo(entries: Entry[], folder: string): Promise<void> {
  const moved = await forEach('Moving', entries, (entry, request) => relocate(request, entry, keyIn(folder, entry)));
  if (moved.length === 0) return;
  const undo = () =>
    forEach('Moving back', moved, (entry, request) =>
      relocate(request, { ...entry, key: keyIn(folder, entry) }, entry.key),
    );
  toast(`Moved ${describe(moved)} to ${folder ? nameOf(folder) : 'the top folder'}.`, {
    action: { label: 'Undo', run: undo },
  });
}

function MoveDialog({ entries, onClose }: { entries: Entry[]; onClose(): void }) {
  const { bucketId, key } = entries[0] as Entry;
  const [path, setPath] = useState(parentOf(key));
  function move() {
    onClose();
    void moveTo(entries, path);
  }
  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button variant="primary" disabled={path === parentOf(key)} onClick={move}>
        Move here
      </Button>
    </>
  );
  return (
    <Dialog title={`Move ${describe(entries)}`} description="Permanent links keep working." {...{ footer, onClose }}>
      <FolderChooser bucketId={bucketId} path={path} onNavigate={setPath} closed={entries.map((entry) => entry.key)} />
    </Dialog>
  );
}

export const askWhereToMove = (entries: Entry[]) =>
  openDialog((close) => <MoveDialog entries={entries} onClose={close} />);
