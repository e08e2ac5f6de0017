import type { Readable } from 'node:stream';
import { DataStore, Upload } from '@tus/server';
import { ApiError, fail } from '../../../http/errors.js';
import { second } from '../../../platform/clock.js';
import { SingleFlight } from '../../../platform/single-flight.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { acceptsContent, getSession, releaseSlot, updateSession } from '../uploads/index.js';
import { findUpload } from './find-upload.js';
import { appendPieces, joinPieces, lastPiece } from './pieces.js';

/** Ends quietly where the connection was cut, so that what did arrive is kept. */
async function* untilCut(stream: Readable): AsyncIterable<Buffer> {
  try {
    yield* stream;
  } catch (error) {
    // The protocol's own refusals, such as a body longer than the upload, carry a status.
    if ('status_code' in (error as object)) throw error;
  }
}

const completed = () => fail(409, 'The upload has been completed');

/** Under the minute after which common proxies give up on an answer. */
const requestTimeout = 45 * second;
const lockedTimeout = 2 * second;

/** An answer to HEAD has no body, so a header tells this from a fault. */
const stillJoining = () =>
  new ApiError(503, 'All bytes have arrived and are being joined; ask again with HEAD', {
    'Retry-After': '1',
    'X-Error-Code': 'upload_joining',
  });

/** Keeps all state in the database and the blob store, so that any node can take the next request. */
export class PieceStore extends DataStore {
  override extensions = ['termination'];
  readonly #joining = new SingleFlight<void>();

  constructor(private readonly services: Services) {
    super();
  }

  /** An upload is reported whole only when it can be completed. This runs under the upload's lock, so it waits little. */
  override async getUpload(token: string): Promise<Upload> {
    return this.finish(token, lockedTimeout);
  }

  /** Joins the pieces of an upload that has them all, which also mends a crash after its last piece. */
  async finish(token: string, timeout = requestTimeout): Promise<Upload> {
    const { size, slot, session } = await findUpload(this.services, token);
    const offset = slot && !slot.blob_id ? (await lastPiece(this.services.db.read, slot.id)).end_offset : size;
    if (slot && offset === size) {
      if (!slot.blob_id) await this.#join(slot.id, timeout);
      if (session?.status === 'created') await this.#changeSession(session, 'uploaded');
    }
    return new Upload({ id: token, size, offset });
  }

  override async write(stream: Readable, token: string, offset: number): Promise<number> {
    const { size, slot } = await findUpload(this.services, token);
    if (offset === size) return size;
    return appendPieces(this.services, slot ?? completed(), offset, untilCut(stream));
  }

  override async remove(token: string): Promise<void> {
    const { slot, session } = await findUpload(this.services, token);
    if (!session) await this.services.db.write((tx) => releaseSlot(tx, slot?.id ?? null));
    else if (!(await this.#changeSession(session, 'cancelled'))) completed();
  }

  /** A client that asks again waits for the copy under way, which goes on whether or not anyone waits. */
  #join(slotId: string, timeout: number): Promise<void> {
    const { clock } = this.services;
    const giveUpAt = clock.elapsed() + timeout;
    return new Promise((resolve, reject) => {
      const timer = setInterval(() => {
        if (clock.elapsed() < giveUpAt) return;
        clearInterval(timer);
        reject(stillJoining());
      }, 250);
      this.#joining
        .run(slotId, () => joinPieces(this.services, slotId))
        .then(resolve, reject)
        .finally(() => clearInterval(timer));
    });
  }

  /** False if the session has moved on. */
  #changeSession(session: { id: string; workspace_id: string }, status: 'uploaded' | 'cancelled'): Promise<boolean> {
    return writeLocked(this.services.db, session.workspace_id, async (tx) => {
      const latest = await getSession(tx, session.workspace_id, session.id);
      if (acceptsContent(latest.status)) await updateSession(this.services, tx, latest, { status });
      return acceptsContent(latest.status);
    });
  }
}
