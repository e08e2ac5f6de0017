import { mutate, useAction, useApi, useCan } from '../app/index.js';
import { Switch } from '../ui/index.js';

/** Undefined until the bucket is loaded. */
export function useHidesHistory(bucketId: string): boolean | undefined {
  const bucket = useApi('GET /api/assets/{bucket_id}', { params: { bucket_id: bucketId } }).data;
  return bucket && bucket.settings?.hide_history === true;
}

/** For a public file, whose history only its bucket can hide. */
export function HistoryChoice({ bucketId }: { bucketId: string }) {
  const isHidden = useHidesHistory(bucketId);
  const canWrite = useCan()('assets:write');
  const choose = useAction((hide_history: boolean) =>
    mutate('POST /api/assets/{bucket_id}/settings', { params: { bucket_id: bucketId }, body: { hide_history } }),
  );
  if (isHidden === undefined) return null;
  return (
    <Switch
      label="Hide history in this bucket"
      hint={
        isHidden
          ? 'Links open only the current revision, unless they are signed for another.'
          : 'Anyone with the link can also open earlier revisions. Hiding them breaks links to those, for every file in the bucket.'
      }
      checked={isHidden}
      disabled={!canWrite || choose.busy}
      onChange={choose.run}
    />
  );
}
