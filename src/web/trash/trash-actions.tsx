import type { TrashEntry } from '../../contract/trash.js';
import { ApiError } from '../../sdk/index.js';
import { mutate, parentOf } from '../app/index.js';
import { describe } from '../file-actions/entries.js';
import { forEach } from '../file-actions/for-each.js';
import { NameDialog } from '../file-actions/name-dialog.js';
import { confirm, openDialog, plural, toast } from '../ui/index.js';

function restoreUnderAnotherName({ assetId, key, name }: TrashEntry): void {
  openDialog((close) => (
    <NameDialog
      title="Restore under another name"
      description={`Another file is now called “${name}”. This one keeps its own link.`}
      submitLabel="Restore"
      initial={name.replace(/(?<=.)(\.\w+)?$/, ' (restored)$1')}
      onSubmit={async (chosen) => {
        await mutate('POST /api/trash/{asset_id}/restore', {
          params: { asset_id: assetId },
          query: { to_key: parentOf(key) + chosen },
        });
        toast(`Restored “${chosen}”.`);
      }}
      onClose={close}
    />
  ));
}

export async function restore(files: TrashEntry[]): Promise<void> {
  let displaced: TrashEntry | undefined;
  const restored = await forEach('Restoring', files, (file, request) =>
    request('POST /api/trash/{asset_id}/restore', { params: { asset_id: file.assetId } }).catch((error) => {
      if (files.length > 1 || !(error instanceof ApiError) || error.status !== 409) throw error;
      displaced = file;
    }),
  );
  if (displaced) restoreUnderAnotherName(displaced);
  else if (restored.length > 0) toast(`Restored ${describe(restored, 'file')}.`);
}

const forGood = 'Every revision goes too, and the links will never work again. This cannot be undone.';

export function deletePermanently(files: TrashEntry[]): void {
  confirm({
    danger: true,
    title: `Delete ${describe(files, 'file')} for good?`,
    description: forGood,
    confirmLabel: 'Delete for good',
    onConfirm: () =>
      void forEach('Deleting', files, ({ assetId }, request) =>
        request('DELETE /api/trash/{asset_id}', { params: { asset_id: assetId } }),
      ),
  });
}

export function emptyTrash(bucketId: string | undefined): void {
  confirm({
    danger: true,
    title: bucketId ? 'Empty this bucket’s trash?' : 'Empty the trash?',
    description: `All its files are deleted. ${forGood}`,
    confirmLabel: 'Empty trash',
    async onConfirm() {
      const { objectsDeleted } = await mutate('DELETE /api/trash', { query: { bucket_id: bucketId } });
      toast(`Deleted ${plural(objectsDeleted, 'file')}.`);
    },
  });
}
