import { nameOf, useApi } from '../app/index.js';

export function useFileName(assetId: string | null): string | undefined {
  const params = { asset_id: assetId ?? '' };
  const { data, isError } = useApi('GET /api/assets/object/{asset_id}/stat', { params }, { enabled: Boolean(assetId) });
  return isError ? 'A deleted file' : data && nameOf(data.key);
}
