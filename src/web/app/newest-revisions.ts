import { useApi } from './session.js';

/** For a list to choose from, where more than a page would be of no use. */
export const useNewestRevisions = (assetId: string) =>
  useApi('GET /api/assets/{asset_id}/history', { params: { asset_id: assetId }, query: { limit: 1000 } });
