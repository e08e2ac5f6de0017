import { ApiError } from '../../sdk/index.js';
import { clientForLongWork, refresh } from '../app/index.js';
import { plural, toast } from '../ui/index.js';

const isDuplicate = (error: unknown) =>
  error instanceof ApiError && error.status === 409 && error.code !== 'collection_full';

/** One after another, so that they keep their order. Files that the collection holds already are passed over. */
export async function addFiles({ id, name }: { id: string; name: string }, files: { assetId: string }[]) {
  const client = clientForLongWork();
  let held = 0;
  try {
    for (const { assetId } of files) {
      await client.collections.addItem(id, { assetId }).catch((error) => {
        if (!isDuplicate(error)) throw error;
        held++;
      });
    }
  } finally {
    await refresh();
  }
  const added = `Added ${plural(files.length - held, 'file')} to ${name}`;
  toast(held === 0 ? added : `${added}. ${plural(held, 'file was', 'files were')} there already`);
}
