import { paginate } from '../../sdk/index.js';
import { client } from '../app/index.js';
import { FormDialog, Notice, openDialog, plural, toast } from '../ui/index.js';
import { describe, type Entry, type FileItem, isFile, subjectsOf } from './entries.js';
import { forEach } from './for-each.js';

const range = '7d';
const askedAboutAtMost = 20;

type NamedFile = Pick<FileItem, 'assetId' | 'name'>;
type Use = NamedFile & { requests: number; sites: string[] };

/** A few files are each asked about. Of many, or of a folder, only those among the workspace's busiest are. */
async function recentUse(entries: Entry[]): Promise<Use[]> {
  let suspects: NamedFile[] = entries.filter(isFile);
  if (suspects.length < entries.length || entries.length > askedAboutAtMost) {
    const { items } = await client.request('GET /api/analytics/objects', { query: { range } });
    const busiest = items.filter(({ assetId, bucketId, path }) =>
      entries.some((entry) =>
        isFile(entry) ? entry.assetId === assetId : entry.bucketId === bucketId && path?.startsWith(entry.key),
      ),
    );
    suspects = [
      ...new Map([...busiest, ...suspects.slice(0, askedAboutAtMost)].map((file) => [file.assetId, file])).values(),
    ];
  }
  const uses = await Promise.all(
    suspects.map(async ({ assetId, name }) => {
      const { totalRequests, items } = await client.request('GET /api/analytics/sources', {
        query: { range, assetId, limit: 5 },
      });
      const sites = items.filter(({ kind }) => kind !== 'direct' && kind !== 'service').map(({ source }) => source);
      return { assetId, name, requests: totalRequests, sites };
    }),
  );
  return uses.filter(({ requests }) => requests > 0).sort((a, b) => b.requests - a.requests);
}

/** The newest folder in the trash that had this one's path. */
async function trashedFolderOf({ bucketId, key }: Entry): Promise<string> {
  const readPage = (cursor?: string) =>
    client.request('GET /api/trash/folders', { query: { bucket_id: bucketId, cursor } });
  for await (const folder of paginate(readPage)) if (folder.path === key) return folder.id;
  throw new Error('It is no longer in the trash.');
}

async function undo(trashed: Entry[]): Promise<void> {
  const restored = await forEach('Restoring', trashed, async (entry, request) =>
    isFile(entry)
      ? request('POST /api/trash/{asset_id}/restore', { params: { asset_id: entry.assetId } })
      : request('POST /api/trash/folders/{folder_id}/restore', { params: { folder_id: await trashedFolderOf(entry) } }),
  );
  if (restored.length > 0) toast(`Restored ${describe(restored)}.`, { subjects: subjectsOf('place', restored) });
}

async function trashNow(entries: Entry[], onGone?: () => void): Promise<void> {
  const trashed = await forEach('Moving to the trash', entries, async (entry, request) => {
    // By id, so that a stale page cannot trash another file that has the name now.
    if (isFile(entry)) await request('DELETE /api/assets/object/{asset_id}', { params: { asset_id: entry.assetId } });
    else {
      const params = { bucket_id: entry.bucketId };
      await request('DELETE /api/assets/{bucket_id}/folders', { params, query: { path: entry.key } });
    }
    onGone?.();
  });
  if (trashed.length > 0)
    toast(`Moved ${describe(trashed)} to the trash.`, {
      subjects: subjectsOf('place', trashed),
      action: { label: 'Undo', run: () => undo(trashed) },
    });
}

function UseWarning({ uses }: { uses: Use[] | undefined }) {
  if (!uses) return <Notice tone="warning">Recent traffic could not be read, so these links may be in use.</Notice>;
  if (uses.length === 0) return null;
  return (
    <Notice tone="warning" title="Still in use">
      {uses.slice(0, 5).map(({ assetId, name, requests, sites }) => (
        <p key={assetId}>
          “{name}” was fetched {plural(requests, 'time')} in the last 7 days
          {sites.length > 0 && `, from ${new Intl.ListFormat('en').format(sites)}`}.
        </p>
      ))}
      {uses.length > 5 && <p>And {plural(uses.length - 5, 'more file')}.</p>}
    </Notice>
  );
}

/** Files that nobody fetches go at once, with an undo. For anything else it asks first. */
export async function moveToTrash(entries: Entry[], onGone?: () => void): Promise<void> {
  const uses = await recentUse(entries).catch(() => undefined);
  if (uses?.length === 0 && entries.every(isFile) && entries.length <= askedAboutAtMost)
    return trashNow(entries, onGone);
  openDialog((close) => (
    <FormDialog
      danger
      title={`Move ${describe(entries)} to the trash?`}
      description="Links stop working at once. Files can be restored for 30 days, with the same links."
      submitLabel="Move to trash"
      onSubmit={() => void trashNow(entries, onGone)}
      onClose={close}
    >
      <UseWarning uses={uses} />
    </FormDialog>
  ));
}
