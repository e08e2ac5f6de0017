import { mutate, useAction, useCan } from '../app/index.js';
import { Button } from '../ui/index.js';

/** Takes imported files out of the trash, which brings back the links that maps already hold. */
export function RestoreButton({ assetIds, label }: { assetIds: string[]; label: string }) {
  const restore = useAction(async () => {
    for (const asset_id of new Set(assetIds))
      await mutate('POST /api/trash/{asset_id}/restore', { params: { asset_id } });
  });
  if (!useCan()('assets:write')) return null;
  return (
    <Button size="sm" busy={restore.busy} onClick={() => restore.run()}>
      {label}
    </Button>
  );
}
