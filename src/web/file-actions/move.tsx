import { useState } from 'react';
import { FolderChooser } from '../app/folder-chooser.js';
import { BucketPicker, nameOf, parentOf, useMayDestroy } from '../app/index.js';
import { Button, Dialog, Field, openDialog, toast } from '../ui/index.js';
import { describe, type Entry, subjectsOf } from './entries.js';
import { forEach } from './for-each.js';
import { keyIn } from './name-dialog.js';
import { copyEntry, moveEntry } from './transfer.js';

const folderName = (folder: string): string => (folder ? nameOf(folder) : 'the top folder');

/** Each entry stays in its bucket unless `bucketId` is given. */
export async function moveTo(entries: Entry[], folder: string, bucketId?: string): Promise<void> {
  const placeOf = (entry: Entry) => ({ bucketId: bucketId ?? entry.bucketId, key: keyIn(folder, entry) });
  const moved = await forEach('Moving', entries, (entry, request) => moveEntry(request, entry, placeOf(entry)));
  if (moved.length === 0) return;
  const undo = () =>
    forEach('Moving back', moved, (entry, request) =>
      moveEntry(request, { ...entry, ...placeOf(entry) }, { bucketId: entry.bucketId, key: entry.key }),
    );
  // Moving back between buckets would not give the files the visibility that they had.
  const canUndo = moved.every((entry) => placeOf(entry).bucketId === entry.bucketId);
  toast(`Moved ${describe(moved)} to ${folderName(folder)}.`, {
    subjects: subjectsOf('place', moved),
    ...(canUndo && { action: { label: 'Undo', run: undo } }),
  });
}

async function copyTo(entries: Entry[], folder: string, bucketId: string): Promise<void> {
  const copied = await forEach('Copying', entries, (entry, request) =>
    copyEntry(request, entry, { bucketId, key: keyIn(folder, entry) }),
  );
  if (copied.length > 0) toast(`Copied ${describe(copied)} to ${folderName(folder)}.`);
}

const actions = {
  Move: { run: moveTo, description: 'Permanent links keep working.' },
  Copy: { run: copyTo, description: 'Each copy gets a link of its own, and no history.' },
};

function DestinationDialog({
  verb,
  entries,
  onClose,
}: {
  verb: keyof typeof actions;
  entries: Entry[];
  onClose(): void;
}) {
  const first = entries[0] as Entry;
  const [{ bucketId, path }, setPlace] = useState({ bucketId: first.bucketId, path: parentOf(first.key) });
  const { run, description } = actions[verb];
  const inBucket = entries.filter((entry) => entry.bucketId === bucketId);
  const areAllHere = inBucket.length === entries.length && entries.every(({ key }) => parentOf(key) === path);
  const mayDestroy = useMayDestroy();
  const mustStay = verb === 'Move' && !entries.every((entry) => mayDestroy(entry.bucketId));
  function submit() {
    onClose();
    void run(entries, path, bucketId);
  }
  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button variant="primary" disabled={verb === 'Move' && areAllHere} onClick={submit}>
        {verb} here
      </Button>
    </>
  );
  const hint =
    "This bucket's rules will apply. Private files stay private. If the bucket is private, files that follow their bucket close too.";
  return (
    <Dialog title={`${verb} ${describe(entries)}`} {...{ description, footer, onClose }}>
      <Field
        label="Bucket"
        hint={
          mustStay
            ? 'Only an owner or admin can move files out of a protected bucket.'
            : inBucket.length < entries.length && hint
        }
      >
        <BucketPicker
          disabled={mustStay}
          value={bucketId}
          onChange={(chosen) => setPlace({ bucketId: chosen, path: '' })}
        />
      </Field>
      <FolderChooser
        bucketId={bucketId}
        path={path}
        onNavigate={(chosen) => setPlace({ bucketId, path: chosen })}
        closed={inBucket.map(({ key }) => key)}
      />
    </Dialog>
  );
}

export const askWhereToMove = (entries: Entry[]) =>
  openDialog((close) => <DestinationDialog verb="Move" entries={entries} onClose={close} />);

export const askWhereToCopy = (entries: Entry[]) =>
  openDialog((close) => <DestinationDialog verb="Copy" entries={entries} onClose={close} />);
