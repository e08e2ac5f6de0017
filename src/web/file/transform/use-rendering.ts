import { useEffect, useState } from 'react';
import type { FileStat } from '../../../contract/files.js';
import { client } from '../../app/index.js';

interface Rendering {
  /** All that the picture was made from. */
  inputs: string;
  objectUrl: string;
  size: number;
  type: string;
  width: number;
  height: number;
}

/** Fetches a variant. Only on request, since a file may have only so many. */
export function useRendering(file: FileStat, link: string) {
  const [rendering, setRendering] = useState<Rendering>();
  useEffect(() => () => URL.revokeObjectURL(rendering?.objectUrl ?? ''), [rendering]);
  const inputs = JSON.stringify([link, file.assetVersionId, file.focalPoint]);

  /** A private file's link opens only with a token, so a preview stands in for it. */
  async function locate(): Promise<string> {
    if (file.effectiveVisibility === 'public') return link;
    const { url } = await client.request('GET /api/assets/object/{asset_id}/preview', {
      params: { asset_id: file.objectAssetId },
      query: { transform: new URL(link).search.slice(1) },
    });
    return url;
  }

  async function render(): Promise<void> {
    const url = await locate();
    const headers = { Accept: 'image/avif,image/webp,image/*' };
    const response = await fetch(url, { headers, cache: 'no-store' }).catch(() => {
      throw new Error('The server did not render this. Open the link to see why');
    });
    if (!response.ok) {
      const { message } = await response.json();
      throw new Error(message.message ?? message);
    }
    const blob = await response.blob();
    const { width, height } = await createImageBitmap(blob);
    setRendering({ inputs, objectUrl: URL.createObjectURL(blob), size: blob.size, type: blob.type, width, height });
  }

  return { rendering, render, isStale: rendering?.inputs !== inputs };
}
