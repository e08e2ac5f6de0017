import { ApiError, type Client } from '../../sdk/index.js';
import { mutate, parentOf } from '../app/index.js';
import { describe, subjectsOf } from '../file-actions/entries.js';
import { forEach } from '../file-actions/for-each.js';
import { NameDialog } from '../file-actions/name-dialog.js';
import { confirm, openDialog, plural, toast } from '../ui/index.js';
import { isFolder, type TrashItem } from './trash-items.js';

function sendRestore(request: Client['request'], item: TrashItem, name?: string): Promise<unknown> {
  return isFolder(item)
    ? request('POST /api/trash/folders/{folder_id}/restore', {
        params: { folder_id: item.id },
        query: { to_path: name && parentOf(item.path.slice(0, -1)) + name },
      })
    : request('POST /api/trash/{asset_id}/restore', {
        params: { asset_id: item.assetId },
        query: { to_key: name && parentOf(item.key) + name },
      });
}

const placesOf = (items: TrashItem[]) =>
  subjectsOf(
    'place',
    items.map((item) => (isFolder(item) ? { bucketId: item.bucketId, key: item.path } : item)),
  );

function restoreUnderAnotherName(item: TrashItem): void {
  const { name } = item;
  openDialog((close) => (
    <NameDialog
      title="Restore under another name"
      description={
        isFolder(item)
          ? `Other files now have names that files of “${name}” had. The restored ones keep their own links.`
          : `Another file is now called “${name}”. This one keeps its own link.`
      }
      submitLabel="Restore"
      initial={isFolder(item) ? `${name} (restored)` : name.replace(/(?<=.)(\.\w+)?$/, ' (restored)$1')}
      onSubmit={async (chosen) => {
        await sendRestore(mutate as Client['request'], item, chosen);
        toast(`Restored “${chosen}”.`, { subjects: placesOf([item]) });
      }}
      onClose={close}
    />
  ));
}

const nounFor = (items: TrashItem[]) => (items.some(isFolder) ? 'item' : 'file');

export async function restore(items: TrashItem[]): Promise<void> {
  let displaced: TrashItem | undefined;
  const restored = await forEach('Restoring', items, (item, request) =>
    sendRestore(request, item).catch((error) => {
      const isTaken = error instanceof ApiError && error.status === 409 && error.code !== 'folder_busy';
      if (items.length > 1 || !isTaken) throw error;
      displaced = item;
    }),
  );
  if (displaced) restoreUnderAnotherName(displaced);
  else if (restored.length > 0)
    toast(`Restored ${describe(restored, nounFor(restored))}.`, { subjects: placesOf(restored) });
}

const forGood = 'Every revision goes too, and the links will never work again. This cannot be undone.';

export function deletePermanently(items: TrashItem[]): void {
  const query = { versions: items.some((item) => item.holdsVersions) };
  async function deleteAll() {
    const deleted = await forEach('Deleting', items, (item, request) =>
      isFolder(item)
        ? request('DELETE /api/trash/folders/{folder_id}', { params: { folder_id: item.id }, query })
        : request('DELETE /api/trash/{asset_id}', { params: { asset_id: item.assetId }, query }),
    );
    if (deleted.length > 0)
      toast(`Deleted ${describe(deleted, nounFor(deleted))} for good.`, { subjects: placesOf(deleted) });
  }
  confirm({
    danger: true,
    title: `Delete ${describe(items, nounFor(items))} for good?`,
    description: query.versions ? `The versions that S3 applications can still read are erased. ${forGood}` : forGood,
    confirmLabel: 'Delete for good',
    onConfirm: () => void deleteAll(),
  });
}

export function emptyTrash(bucketId: string | undefined): void {
  confirm({
    danger: true,
    title: bucketId ? 'Empty this bucket’s trash?' : 'Empty the trash?',
    description: `All its files are deleted. ${forGood}`,
    confirmLabel: 'Empty trash',
    async onConfirm() {
      const { objectsDeleted, objectsKept } = await mutate('DELETE /api/trash', { query: { bucket_id: bucketId } });
      const kept =
        objectsKept > 0 ? ` Kept ${plural(objectsKept, 'file')} with S3 versions; select those to delete them.` : '';
      toast(`Deleted ${plural(objectsDeleted, 'file')}.${kept}`);
    },
  });
}
