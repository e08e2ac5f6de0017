import { useInfiniteQuery } from '@tanstack/react-query';
import type { RevisionPage } from '../../../contract/revisions.js';
import { client } from '../../app/index.js';

const route = 'GET /api/assets/{asset_id}/history';
const pageSize = 30;

const isScanning = ({ items }: RevisionPage) => items.some(({ scanStatus }) => scanStatus === 'pending');

/** A file's revisions, newest first and a page at a time. They are read again while one of them is being scanned. */
export const useHistory = (assetId: string) =>
  useInfiniteQuery({
    queryKey: [route, assetId, 'pages'],
    queryFn: ({ pageParam: before }) =>
      client.request(route, { params: { asset_id: assetId }, query: { limit: pageSize, before } }),
    initialPageParam: undefined as number | undefined,
    getNextPageParam: ({ nextBefore }) => nextBefore,
    refetchInterval: ({ state }) => Boolean(state.data?.pages.some(isScanning)) && 1500,
    select: ({ pages }) => ({ ...(pages[0] as RevisionPage), items: pages.flatMap(({ items }) => items) }),
  });
