import { keepPreviousData } from '@tanstack/react-query';
import { Box, File, Folder, History, type LucideIcon, Moon, Repeat, Sun, TextSearch } from 'lucide-react';
import { useEffect, useState } from 'react';
import { useNavigate } from 'react-router';
import type { SearchResult } from '../../contract/search.js';
import {
  filePath,
  folderPath,
  parentOf,
  useApi,
  useBuckets,
  useCan,
  useWorkspace,
  useWorkspaces,
} from '../app/index.js';
import { theme } from '../lib/theme.js';
import { formatRelative } from '../ui/index.js';
import { entryPath } from './nav-item.js';
import { screens, settingsPages } from './registry.js';

export interface PaletteEntry {
  id: string;
  icon: LucideIcon;
  label: string;
  detail: string;
  run(): unknown;
}

function useSettled(text: string): string {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), 120);
    return () => clearTimeout(timer);
  }, [text]);
  return settled;
}

/** The places and commands whose names hold the text, then what the server finds for it. */
export function usePaletteEntries(text: string) {
  const can = useCan();
  const navigate = useNavigate();
  const workspace = useWorkspace();
  const workspaces = useWorkspaces();
  const buckets = useBuckets().data ?? [];
  const q = useSettled(text);
  const search = useApi(
    'GET /api/assets/_search',
    { query: { q, limit: 30, folders: true } },
    { enabled: q !== '', placeholderData: keepPreviousData },
  );
  const place = (icon: LucideIcon, label: string, detail: string, to: string, id = to): PaletteEntry => ({
    id,
    icon,
    label,
    detail,
    run: () => navigate(to),
  });

  const locate = (bucketId: string, folder: string) =>
    `${buckets.find(({ id }) => id === bucketId)?.name ?? ''}/${folder}`;

  function found(result: SearchResult): PaletteEntry[] {
    if (result.type === 'bucket') return [place(Box, result.name, 'Bucket', folderPath(result.bucketId))];
    if (result.type === 'folder') {
      const { bucketId, name, path } = result;
      return [place(Folder, name, `Folder in ${locate(bucketId, parentOf(path))}`, folderPath(bucketId, path))];
    }
    if (result.type === 'event') {
      const isBucket = buckets.some(({ id }) => id === result.assetId);
      const detail = `${result.title}, ${formatRelative(result.createdAt)}`;
      return [
        place(
          History,
          result.name,
          detail,
          isBucket ? folderPath(result.assetId) : filePath(result.assetId),
          result.id,
        ),
      ];
    }
    const to = filePath(result.assetId);
    if (result.type === 'content')
      return [place(TextSearch, result.name, result.snippet, to, `${to} ${result.version}`)];
    return [place(File, result.name, locate(result.bucketId, result.path), to)];
  }

  const local: PaletteEntry[] = [
    ...buckets.map(({ id, name }) => place(Box, name, 'Bucket', folderPath(id))),
    ...screens.flatMap(({ nav, path, needs }) =>
      nav && can(needs) ? [place(nav.icon, nav.label, 'Go to', entryPath(path))] : [],
    ),
    ...settingsPages
      .filter(({ needs }) => can(needs))
      .map(({ icon, label, slug }) => place(icon, label, 'Settings', `/settings/${slug}`)),
    ...workspaces
      .filter(({ id }) => id !== workspace.id)
      .map(({ id, name }) => place(Repeat, name, 'Switch workspace', `/buckets?workspace=${id}`)),
    { id: 'light', icon: Sun, label: 'Light theme', detail: 'Appearance', run: () => theme.set('light') },
    { id: 'dark', icon: Moon, label: 'Dark theme', detail: 'Appearance', run: () => theme.set('dark') },
  ].filter(({ label }) => label.toLowerCase().includes(text.toLowerCase()));

  const remote = text ? (search.data?.items ?? []).flatMap(found) : [];
  return {
    entries: [...local, ...remote.filter(({ id }) => !local.some((entry) => entry.id === id))],
    searching: text !== '' && (text !== q || search.isFetching),
    error: search.error,
  };
}
