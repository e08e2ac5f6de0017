import type { Services } from '../../feature.js';

export const tusPrefix = '/tus/';

/** An upload session, or the slot of a temporary upload. */
export interface TusTarget {
  kind: 'session' | 'temp';
  id: string;
}

/** Where anyone who holds the URL may send the bytes in pieces, for as long as the upload lasts. */
export function tusUrlFor({ settings, secrets }: Services, { kind, id }: TusTarget): string {
  return `${settings.deliveryUrl}${tusPrefix}${kind}.${id}.${secrets.sign('tus', `${kind} ${id}`)}`;
}

/** What the last part of a tus URL names; undefined if it was not signed here. */
export function readTusToken({ secrets }: Services, token: string): TusTarget | undefined {
  const [, kind, id = '', signature = ''] = /^(session|temp)\.([\w-]+)\.([\w-]+)$/.exec(token) ?? [];
  return secrets.verify('tus', `${kind} ${id}`, signature) ? { kind: kind as TusTarget['kind'], id } : undefined;
}
