import { createContext, use } from 'react';
import { useAction } from '../lib/anonymous.js';

/** A file on a portal or on a share's page. */
export interface ShownFile {
  id: string;
  name: string;
  mime: string;
  byteSize: number;
  width: number | null;
  height: number | null;
  alt: string | null;
  thumbhash?: string | null;
  /** Whether it is a video whose bucket prepares streams. */
  streaming?: boolean;
  /** Changes with the bytes, so that a replacement shows. */
  version: number | string;
}

/** How the parts of a public page reach its files. The addresses have a query. */
export interface Visit {
  thumbnailOf(item: ShownFile): string;
  /** Absent where only thumbnails may be shown. */
  previewOf?: ((item: ShownFile) => string) | undefined;
  /** The address that leads to a video's master playlist, where the page has any. */
  streamOf?(item: ShownFile): string;
  /** Without an item, everything as a ZIP. */
  download(item?: ShownFile): Promise<void>;
}

export const VisitContext = createContext<Visit | null>(null);

export const useVisit = (): Visit => use(VisitContext) as Visit;

const doubleClickTime = 600;

/** Stays busy for a moment after the download has begun, so that a double click makes one. */
export function useDownload() {
  const { download } = useVisit();
  return useAction(async (item?: ShownFile) => {
    await download(item);
    await new Promise((resolve) => setTimeout(resolve, doubleClickTime));
  });
}
