import { fail } from '../../../http/errors.js';
import type { Mount } from '../../../http/route.js';
import { type Representation, sendRepresentation } from '../../../http/send-bytes.js';
import { deliveryGate } from '../../core/access/index.js';
import { deliveryMeter } from '../../core/plans/index.js';
import type { Services } from '../../feature.js';
import { bucketSettingsOf } from '../../library/buckets/index.js';
import type { RevisionRow } from '../../library/files/index.js';
import { charsetFor } from './charsets.js';
import { enforcedPreset } from './choose-picture.js';
import { contentOf, type DeliveryContent } from './content.js';
import { findSource, requireServable, type Source } from './find-source.js';
import { cacheControl, contentHeaders, mustDownload } from './headers.js';
import { answerOtherMethod, isGetOrHead } from './methods.js';
import { pictureFor, requireThumbnail, thumbnailOf } from './pictures.js';
import { thumbnail } from './plan-variant.js';
import { atWidth, presetParameters } from './presets.js';

const prefix = '/t/';

export interface TemporaryLink {
  blobId: string;
  mime: string;
  filename: string;
  download: boolean;
  /** The workspace whose delivery allowance and country policy apply, if any. */
  meterWorkspaceId?: string;
}

export interface RevisionLinkOptions {
  /** `public` is metered, and follows the country policy and `public_preset`. Only `members` get a PDF unsanitised. */
  audience: 'members' | 'public';
  /** A WebP up to 480 pixels wide, made when it is first fetched. */
  thumbnail?: boolean;
  download?: boolean;
}

type RevisionClaim = RevisionLinkOptions &
  Pick<TemporaryLink, 'meterWorkspaceId'> & { assetId: string; version: number };
type Claim = (TemporaryLink | RevisionClaim) & { expiresAt: number };

function signedUrl({ settings, secrets, clock }: Services, link: TemporaryLink | RevisionClaim, life: number): string {
  const claim = Buffer.from(JSON.stringify({ ...link, expiresAt: clock.now() + life })).toString('base64url');
  return `${settings.deliveryUrl}${prefix}${claim}.${secrets.sign('temporary-link', claim)}`;
}

/** A short-lived URL for any stored bytes: a candidate, a converted file. It dies with the last row that names them. */
export const temporaryUrlFor: (services: Services, link: TemporaryLink, life: number) => string = signedUrl;

/**
 * A short-lived URL for a revision, private or not, which works while that is clean and out of the trash.
 * A thumbnail of what has none is refused here, with 415 or 413.
 */
export function revisionUrlFor(
  services: Services,
  revision: Pick<RevisionRow, 'file_id' | 'workspace_id' | 'number' | 'mime' | 'byte_size'>,
  options: RevisionLinkOptions,
  life: number,
): string {
  if (options.thumbnail) requireThumbnail({ mime: revision.mime, size: revision.byte_size });
  const metering = options.audience === 'public' && { meterWorkspaceId: revision.workspace_id };
  return signedUrl(services, { assetId: revision.file_id, version: revision.number, ...options, ...metering }, life);
}

function readClaim({ secrets, clock }: Services, url: string): Claim {
  const [text = '', signature = ''] = url.slice(prefix.length).split(/[.?]/);
  if (!secrets.verify('temporary-link', text, signature)) fail(403, 'The link is not valid');
  const claim: Claim = JSON.parse(Buffer.from(text, 'base64url').toString());
  return claim.expiresAt > clock.now() ? claim : fail(403, 'The link has expired');
}

async function representBlob(services: Services, link: TemporaryLink): Promise<Representation> {
  const named = services.db.read.selectFrom('blobs').selectAll().where('id', '=', link.blobId).where('refs', '>', 0);
  const blob = (await named.executeTakeFirst()) ?? fail(404, 'The file no longer exists');
  const download = link.download || mustDownload(link.mime, {});
  const charset = await charsetFor(services, blob, link.mime);
  const headers = contentHeaders({ ...link, sha256: blob.sha256, download, charset });
  return { blob, etag: `"${blob.sha256}"`, headers: [...headers, 'Access-Control-Allow-Origin', '*'] };
}

/** The picture that stands in for a revision, if any does. */
async function pictureInPlaceOf(services: Services, source: Source, claim: RevisionClaim, client: string) {
  const settings = bucketSettingsOf({ settings: source.bucket_settings });
  const name = claim.audience === 'public' ? enforcedPreset(source, settings) : undefined;
  if (name === undefined) return claim.thumbnail ? thumbnailOf(services, source, client) : undefined;
  const { page, at, ...preset } = atWidth(await presetParameters(services.db.read, source.workspace_id, name));
  const request = { parameters: claim.thumbnail ? { ...preset, fm: thumbnail.format } : preset, isPreset: true };
  return pictureFor(services, source, request, { client, accepted: [] }, claim.thumbnail ? thumbnail.width : undefined);
}

/** `client` is whose turn in the queue a render takes. */
export async function representRevision(
  services: Services,
  claim: RevisionClaim,
  client: string,
): Promise<DeliveryContent> {
  const found =
    (await findSource(services.db.read, claim.assetId, claim.version)) ?? fail(404, 'The file no longer exists');
  if (claim.audience === 'public' && found.published_at === null) fail(404, 'Revision not found');
  const getsOriginal = claim.audience === 'members' && claim.download;
  const source = requireServable(found);
  return contentOf(services, source, {
    picture: await pictureInPlaceOf(services, source, claim, client),
    download: claim.download ?? false,
    settings: getsOriginal ? {} : bucketSettingsOf({ settings: found.bucket_settings }),
  });
}

export const serveTemporaryLinks = (services: Services): Mount => ({
  origin: 'delivery',
  prefix,
  async handle(request, response) {
    if (!isGetOrHead(request)) return answerOtherMethod(request, response);
    const claim = readClaim(services, request.url ?? '');
    const refusal =
      claim.meterWorkspaceId && (await deliveryGate(services).checkVisitor(request, claim.meterWorkspaceId));
    if (refusal) throw refusal;
    const representation = await ('blobId' in claim
      ? representBlob(services, claim)
      : representRevision(services, claim, services.clients.subjectOf(request)));
    representation.headers.push('Cache-Control', cacheControl.private);
    await sendRepresentation(services.blobs, response, representation, (bytes) => {
      if (claim.meterWorkspaceId) deliveryMeter(services).add(claim.meterWorkspaceId, bytes);
    });
  },
});
