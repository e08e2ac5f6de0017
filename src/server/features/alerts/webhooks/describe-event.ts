import type { Reader } from '../../../platform/db/index.js';
import { formatSize } from '../../../platform/sizes.js';
import type { WorkspaceEvent } from '../../core/events/index.js';
import type { Message } from './chat-formats.js';

/** A message whose link is a path in the dashboard. */
export type Description = Omit<Message, 'url'> & { path: string };

type Data = Record<string, unknown>;

async function fileOf(db: Reader, assetId: unknown): Promise<{ key: string; path: string }> {
  const file = await db.selectFrom('files').select('key').where('id', '=', String(assetId)).executeTakeFirst();
  return { key: file?.key ?? 'A deleted file', path: `/files/${assetId}` };
}

const aboutFile = ({ assetId, key }: Data, title: string, description: string): Description => ({
  title,
  description,
  fields: [['File', String(key)]],
  path: `/files/${assetId}`,
});

const describers: Record<WorkspaceEvent['type'], (db: Reader, data: Data) => Promise<Description>> = {
  async 'asset.revision.published'(db, { action, assetId, metadata }) {
    const { objectAssetId, version } = metadata as Data;
    const { key, path } = await fileOf(db, objectAssetId ?? assetId);
    const title =
      action === 'asset.revision_promote' ? 'Revision made current' : version === 1 ? 'File added' : 'File replaced';
    return {
      title,
      description: `${key} is now at revision ${version}.`,
      fields: [
        ['File', key],
        ['Revision', String(version)],
      ],
      path,
    };
  },
  async 'asset.scan.completed'(db, { action, assetId, metadata, revision, status }) {
    if (action) {
      const { filename, sig } = metadata as Data;
      return {
        title: 'Malware found',
        description: `${filename} was refused.`,
        fields: [['Signature', String(sig)]],
        path: '/',
      };
    }
    const { key, path } = await fileOf(db, assetId);
    const [title, outcome] = {
      clean: ['Scan passed', 'is clean'],
      infected: ['Malware found', 'is infected and will not be served'],
      error: ['Scan failed', 'could not be scanned and is not served for now'],
    }[status as 'clean'] as [string, string];
    return {
      title,
      description: `Revision ${revision} of ${key} ${outcome}.`,
      fields: [
        ['File', key],
        ['Result', String(status)],
      ],
      path,
    };
  },
  'asset.deleted': async (_db, { key, trashed }) => ({
    title: trashed ? 'File moved to the trash' : 'File deleted',
    description: trashed ? `${key} can be restored for 30 days.` : `${key} is gone for good.`,
    fields: [['File', String(key)]],
    path: trashed ? '/trash' : '/',
  }),
  'asset.restored': async (_db, data) => aboutFile(data, 'File restored', `${data.key} is back from the trash.`),
  'asset.moved': async (_db, data) => aboutFile(data, 'File moved', `${data.previousKey} is now ${data.key}.`),
  'asset.visibility.changed': async (_db, data) =>
    aboutFile(
      data,
      'Visibility changed',
      data.visibility === 'inherit' ? `${data.key} now follows its bucket.` : `${data.key} is now ${data.visibility}.`,
    ),
  'asset.delivery.threshold': async (_db, { threshold, usage, limit, periodEnd }) => ({
    title: `${threshold}% of the delivery allowance is used`,
    description: `${formatSize(Number(usage))} of ${formatSize(Number(limit))} have been delivered this period.`,
    fields: [['Renews', String(periodEnd).slice(0, 10)]],
    path: '/settings/usage',
  }),
  'migration.completed': async (_db, { status, completedFiles, failedFiles }) => ({
    title: status === 'complete' ? 'Migration finished' : 'Migration finished with failures',
    description: `Files stored: ${completedFiles}. Failed: ${failedFiles}.`,
    fields: [],
    path: '/',
  }),
  'request.submitted': async (_db, { fileCount }) => ({
    title: 'Request form submitted',
    description: `Files waiting for review: ${fileCount}.`,
    fields: [],
    path: '/review',
  }),
};

export const describeEvent = (db: Reader, { type, data }: WorkspaceEvent): Promise<Description> =>
  describers[type](db, data);
