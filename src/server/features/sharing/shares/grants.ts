import { fail } from '../../../http/errors.js';
import type { Mount } from '../../../http/route.js';
import { sendRepresentation } from '../../../http/send-bytes.js';
import { masterName } from '../../../platform/video/index.js';
import { deliveryMeter } from '../../core/plans/index.js';
import type { Services } from '../../feature.js';
import { isClean } from '../../library/files/index.js';
import {
  allowAnyOrigin,
  answerOtherMethod,
  isGetOrHead,
  representRevision,
  representStreamFile,
} from '../../links/delivery/index.js';
import { filesBelow, publicContentOf, sendZip, treeNamer, type ZipEntry } from '../archives/index.js';
import { requireDelivery, requireOpen } from './admit.js';
import { getMember } from './contents.js';
import { type FoundShare, findShare, titleOf } from './queries.js';

const prefix = '/g/';
const purpose = 'share-grant';

export interface Grant {
  use: 'download' | 'preview' | 'thumbnail' | 'stream';
  /** Absent for the whole folder as a ZIP. */
  file?: { assetId: string; version: number };
  expiresAt: number;
}

/** With the password's hash, so that a new password ends the grants as well. */
const signedText = (sealed: string, share: FoundShare): string => `${sealed} ${share.id} ${share.password_hash}`;

/** The grant is encrypted, because the asset id in it is the file's own link. */
export function grantUrl({ secrets, settings }: Services, share: FoundShare, grant: Grant): string {
  const sealed = secrets.encrypt(JSON.stringify(grant));
  const url = `${settings.deliveryUrl}${prefix}${share.id}.${sealed}.${secrets.sign(purpose, signedText(sealed, share))}`;
  // A playlist's addresses are relative, so each of them passes through the same grant.
  return grant.use === 'stream' ? `${url}/${masterName}` : url;
}

/** Asks the database every time, so that a revocation holds from the next request, on every node. */
async function readGrant({ db, clock, secrets }: Services, url: string): Promise<{ share: FoundShare; grant: Grant }> {
  const [id = '', sealed = '', signature = ''] = url.slice(prefix.length).split(/[./?]/);
  const share = await findShare(db.read, clock.now(), id);
  if (!share || !secrets.verify(purpose, signedText(sealed, share), signature)) fail(403, 'The link is not valid');
  const grant: Grant = JSON.parse(secrets.decrypt(sealed));
  // The download that spent the share was paid for like any other.
  if (share.status !== 'spent' || grant.use !== 'download') requireOpen(share);
  if (grant.expiresAt <= clock.now()) fail(403, 'The link has expired');
  if (grant.use === 'preview' || grant.use === 'stream') requireFullPreviews(share);
  return { share, grant };
}

/** A full preview is a download in all but name. */
export function requireFullPreviews({ max_downloads }: FoundShare): void {
  if (max_downloads !== null) fail(403, 'A share with a download limit shows only thumbnails');
}

export async function* zipEntriesOf(
  services: Services,
  { home_id, key: root }: FoundShare,
  client: string,
): AsyncGenerator<ZipEntry> {
  const pathFor = treeNamer();
  for await (const file of filesBelow(services.db.read, home_id, root)) {
    if (!isClean(file.scan_status)) continue;
    const { content, filename } = await publicContentOf(services, file, file.name, client);
    yield { path: pathFor(file.parent.slice(root.length) + filename), modifiedAt: file.updated_at, content };
  }
}

export const serveGrants = (services: Services): Mount => ({
  origin: 'delivery',
  prefix,
  async handle(request, response) {
    if (!isGetOrHead(request)) return answerOtherMethod(request, response);
    allowAnyOrigin(response);
    const { share, grant } = await readGrant(services, request.url ?? '');
    await requireDelivery(services, request, share);
    const { workspace_id: workspaceId } = share;
    const client = services.clients.subjectOf(request);
    if (!grant.file) {
      return sendZip(services, response, {
        name: titleOf(share),
        workspaceId,
        entries: zipEntriesOf(services, share, client),
      });
    }
    // The file may have left the folder since.
    await getMember(services.db.read, share, grant.file.assetId);
    const options = { download: grant.use === 'download', thumbnail: grant.use === 'thumbnail' };
    const claim = { ...grant.file, audience: 'public', ...options } as const;
    const content = await (grant.use === 'stream'
      ? representStreamFile(services, claim, request.url ?? '')
      : representRevision(services, claim, client));
    const headers = [...content.headers, 'Cache-Control', 'private, no-store', 'X-Robots-Tag', 'noindex'];
    await sendRepresentation(services.blobs, response, { ...content, headers }, (bytes) =>
      deliveryMeter(services).add(workspaceId, bytes),
    );
  },
});
