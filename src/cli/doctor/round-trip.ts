import { randomBytes } from 'node:crypto';
import type { Services } from '../../server/features/feature.js';
import { findSlot, openSlot, releaseSlot, uploadUrlFor } from '../../server/features/library/uploads/index.js';
import { temporaryUrlFor } from '../../server/features/links/delivery/index.js';
import { hour, minute } from '../../server/platform/clock.js';
import { MiB } from '../../server/platform/sizes.js';
import type { Finding } from './check.js';
import { fetchWithoutRedirects, reasonOf } from './requests.js';

const sizeMiB = 16;
const mime = 'application/octet-stream';

/** Stores a file that belongs to no workspace through the delivery address, reads it back, and removes it. */
export async function checkRoundTrip(services: Services): Promise<Finding> {
  const { db, blobs, clock, settings } = services;
  const name = 'Upload and download';
  const slot = { workspaceId: null, purpose: 'doctor', size: sizeMiB * MiB, declaredType: mime, reserve: false };
  const slotId = await db.write((tx) => openSlot(services, tx, { ...slot, expiresAt: clock.now() + hour }));
  try {
    await sendAndFetch(services, slotId);
    return { name, status: 'ok', detail: `${sizeMiB} MiB went to ${settings.deliveryUrl} and came back the same` };
  } catch (error) {
    return { name, status: 'problem', detail: `${sizeMiB} MiB through ${settings.deliveryUrl}: ${reasonOf(error)}` };
  } finally {
    const released = await db.write((tx) => releaseSlot(tx, slotId));
    if (released?.blob_id) await blobs.discard({ id: released.blob_id });
  }
}

async function sendAndFetch(services: Services, slotId: string): Promise<void> {
  const body = randomBytes(sizeMiB * MiB);
  const signal = AbortSignal.timeout(5 * minute);
  const headers = { 'Content-Type': mime };
  const upload = await fetchWithoutRedirects(uploadUrlFor(services, slotId), { method: 'PUT', headers, body, signal });
  const refusal = /<Message>([^<]*)/.exec(await upload.text())?.[1];
  if (upload.status === 413) throw new Error('the proxy caps request bodies below that; lift the cap');
  const blobId = (await findSlot(services.db.read, slotId))?.blob_id;
  if (!blobId)
    throw new Error(`the upload was answered ${upload.status} and not stored${refusal ? ` (${refusal})` : ''}`);

  const url = temporaryUrlFor(services, { blobId, mime, filename: 'doctor.bin', download: true }, hour);
  const download = await fetchWithoutRedirects(url, { signal });
  const received = Buffer.from(await download.arrayBuffer());
  if (!download.ok) throw new Error(`the download was answered ${download.status}`);
  if (!body.equals(received)) throw new Error('other bytes came back than were sent');
}
