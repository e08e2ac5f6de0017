import { useEffect, useRef, useState } from 'react';
import type { FileStat } from '../../../contract/files.js';
import { client } from '../../app/index.js';

interface Rendering {
  link: string;
  objectUrl: string;
  size: number;
  type: string;
  width: number;
  height: number;
}

const tokenSeconds = 900;

/** Fetches variants from the real link. Only on request, since a file may have only so many. */
export function useRendering(file: FileStat) {
  const [rendering, setRendering] = useState<Rendering>();
  const grant = useRef({ token: '', renewAt: 0 });
  useEffect(() => () => URL.revokeObjectURL(rendering?.objectUrl ?? ''), [rendering]);

  async function tokenForPreview(): Promise<string> {
    if (grant.current.renewAt < Date.now()) {
      const query = { ttl: tokenSeconds, name: 'Transform preview' };
      const { token } = await client.request('POST /api/assets/{asset_id}/signed-url', {
        params: { asset_id: file.objectAssetId },
        query,
      });
      grant.current = { token, renewAt: Date.now() + (tokenSeconds - 60) * 1000 };
    }
    return grant.current.token;
  }

  async function render(link: string): Promise<void> {
    const url = new URL(link);
    if (file.effectiveVisibility === 'private') url.searchParams.set('token', await tokenForPreview());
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
    setRendering({ link, objectUrl: URL.createObjectURL(blob), size: blob.size, type: blob.type, width, height });
  }

  return { rendering, render };
}
