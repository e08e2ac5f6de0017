import type { InboxItem } from '../../../../contract/inbox.js';
import { formatTimestamp } from '../../../../contract/time.js';
import type { Reader } from '../../../platform/db/index.js';
import type { Services } from '../../feature.js';
import { findFile, findRevision, isClean } from '../../library/files/index.js';
import { thumbnailUrlFor } from '../../links/delivery/index.js';
import { listCandidates } from '../candidates/index.js';
import { traceReplacements } from '../replacement-requests/index.js';
import { traceFormFiles } from '../request-forms/index.js';
import { traceWidgetUploads } from '../widgets/index.js';
import { findObstacle } from './obstacles.js';

export async function listInbox(services: Services, workspaceId: string) {
  const { db, clock } = services;
  const { rows, total } = await listCandidates(db.read, workspaceId, clock.now(), 200);
  const items: InboxItem[] = [];
  if (rows.length === 0) return { items, total };
  const slotIds = rows.map((row) => row.slot_id);
  const traced = await Promise.all(
    [traceReplacements, traceFormFiles, traceWidgetUploads].map((trace) => trace(db.read, slotIds)),
  );
  const provenances = new Map(traced.flat().map(({ slotId, ...provenance }) => [slotId, provenance]));
  for (const row of rows) {
    const provenance = provenances.get(row.slot_id);
    // It was decided between the two reads.
    if (!provenance) continue;
    items.push({
      isUnfinished: false,
      ...provenance,
      filename: row.filename,
      mime: row.mime,
      byteSize: row.size,
      hash: row.sha256,
      scanStatus: row.scan_status,
      thumbnailUrl: isClean(row.scan_status) ? thumbnailUrlFor(services, row) : null,
      current: provenance.assetId ? await describeCurrent(db.read, provenance.assetId) : null,
      obstacle: await findObstacle(db.read, provenance, row),
      submittedAt: formatTimestamp(row.submitted_at),
      expiresAt: formatTimestamp(row.expires_at),
    });
  }
  return { items, total };
}

async function describeCurrent(db: Reader, assetId: string): Promise<InboxItem['current']> {
  const file = await findFile(db, assetId);
  const revision = file && (await findRevision(db, file.id, file.current_number));
  if (!revision) return null;
  return { name: file.name, version: revision.number, mime: revision.mime, byteSize: revision.byte_size };
}
