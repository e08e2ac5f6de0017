import { useCallback } from 'react';
import { client, mutate, parentOf } from '../app/index.js';
import { Field, FormDialog, Input, openDialog } from '../ui/index.js';
import type { Entry } from './entries.js';

interface NameDialogProps {
  title: string;
  description?: string;
  submitLabel: string;
  initial?: string;
  onSubmit(name: string): unknown;
  onClose(): void;
}

function checked(name: string): string {
  if (/[/\\]/.test(name)) throw new Error('A name cannot hold a slash');
  if (['', '.', '..'].includes(name)) throw new Error('Choose another name');
  return name;
}

export function NameDialog({ initial, onSubmit, ...dialog }: NameDialogProps) {
  // Typing then replaces the name and keeps the extension.
  const selectStem = useCallback((input: HTMLInputElement | null) => {
    input?.focus();
    input?.setSelectionRange(0, input.value.replace(/(?<=.)\.\w+$/, '').length);
  }, []);
  return (
    <FormDialog {...dialog} onSubmit={({ text }) => onSubmit(checked(text('name').trim()))}>
      <Field label="Name">
        <Input ref={selectStem} name="name" required maxLength={512} autoComplete="off" defaultValue={initial} />
      </Field>
    </FormDialog>
  );
}

async function requireNoFolder(bucketId: string, path: string): Promise<void> {
  const { missing } = await client.files.list(bucketId, { prefix: path, limit: 1 });
  if (!missing) throw new Error('A folder of that name is already there');
}

export function createFolder(bucketId: string, parent: string): void {
  async function create(name: string) {
    const path = `${parent}${name}/`;
    await requireNoFolder(bucketId, path);
    await mutate('POST /api/assets/{bucket_id}/folders', { params: { bucket_id: bucketId }, query: { path } });
  }
  openDialog((close) => (
    <NameDialog title="New folder" submitLabel="Create folder" onSubmit={create} onClose={close} />
  ));
}

/** The server would merge two folders and put displaced files in the trash, which nobody expects of a rename. */
export async function relocate(
  request: typeof client.request,
  { kind, bucketId, key }: Entry,
  to: string,
): Promise<void> {
  if (to === key) return;
  const params = { bucket_id: bucketId };
  if (kind === 'file')
    return void (await request('POST /api/assets/{bucket_id}/objects/rename', {
      params,
      query: { from_key: key, to_key: to },
    }));
  await requireNoFolder(bucketId, to);
  await request('POST /api/assets/{bucket_id}/folders/move', { params, query: { from_path: key, to_path: to } });
}

export const keyIn = (folder: string, { kind, name }: Pick<Entry, 'kind' | 'name'>): string =>
  `${folder}${name}${kind === 'folder' ? '/' : ''}`;

export function rename(entry: Entry): void {
  openDialog((close) => (
    <NameDialog
      title={`Rename ${entry.kind}`}
      description="Permanent links keep working."
      submitLabel="Rename"
      initial={entry.name}
      onSubmit={(name) => relocate(mutate, entry, keyIn(parentOf(entry.key), { kind: entry.kind, name }))}
      onClose={close}
    />
  ));
}
