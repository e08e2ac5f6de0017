import type { ServerResponse } from 'node:http';
import { fail } from '../../../http/errors.js';
import type { Mount } from '../../../http/route.js';
import { type Representation, sendRepresentation } from '../../../http/send-bytes.js';
import { minute } from '../../../platform/clock.js';
import { isRaster } from '../../../platform/images/index.js';
import { masterName } from '../../../platform/video/index.js';
import { deliveryGate } from '../../core/access/index.js';
import { deliveryMeter } from '../../core/plans/index.js';
import type { Services } from '../../feature.js';
import { bucketSettingsOf } from '../../library/buckets/index.js';
import type { RevisionRow } from '../../library/files/index.js';
import { coverOf, renderUnstored } from '../renditions/index.js';
import { charsetFor } from './charsets.js';
import { choosePicture, enforcedPreset } from './choose-picture.js';
import { contentOf, type DeliveryContent } from './content.js';
import { findSource, requireServable, type Source } from './find-source.js';
import { cacheControl, contentHeaders, mustDownload } from './headers.js';
import { acceptedFormats } from './link-key.js';
import { allowAnyOrigin, answerOtherMethod, isGetOrHead } from './methods.js';
import { parseDeliveryQuery } from './parse-query.js';
import { type PictureRequest, pictureFor, requireThumbnail, thumbnailOf, type Visitor } from './pictures.js';
import { thumbnail } from './plan-variant.js';
import { atWidth, presetParameters } from './presets.js';
import { streamContentOf, streamNames } from './represent-stream.js';

const prefix = '/t/';
const streamName = new RegExp(`/(${streamNames})(?:\\?|$)`);

export const previewLife = 5 * minute;

export interface TemporaryLink {
  blobId: string;
  mime: string;
  filename: string;
  download: boolean;
  /** The workspace whose delivery allowance and country policy apply, if any. */
  meterWorkspaceId?: string;
  /** Gives a thumbnail in place of the bytes, rendered in this workspace's turn. */
  thumbnailFor?: string;
}

export interface RevisionLinkOptions {
  /** `public` is metered, and follows the country policy and `public_preset`. Only `members` get a PDF unsanitised. */
  audience: 'members' | 'public';
  /** A WebP up to 480 pixels wide, made when it is first fetched. */
  thumbnail?: boolean;
  download?: boolean;
  /** A video's master playlist. Its other streams lie beside it, under the same signature. */
  stream?: boolean;
  /** For members: a link's image parameters, as its query. */
  transform?: string | undefined;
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

/** A short-lived URL for a thumbnail of stored bytes that are no revision; null for a type that has none. */
export function thumbnailUrlFor(
  services: Services,
  file: { blob_id: string; mime: string; workspace_id: string },
): string | null {
  const { blob_id: blobId, mime, workspace_id: thumbnailFor } = file;
  if (!isRaster(mime) && !coverOf(mime)) return null;
  return signedUrl(services, { blobId, mime, filename: '', download: false, thumbnailFor }, previewLife);
}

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
  const url = signedUrl(
    services,
    { assetId: revision.file_id, version: revision.number, ...options, ...metering },
    life,
  );
  return options.stream ? `${url}/${masterName}` : url;
}

function readClaim({ secrets, clock }: Services, url: string): Claim {
  const [text = '', signature = ''] = url.slice(prefix.length).split(/[./?]/);
  if (!secrets.verify('temporary-link', text, signature)) fail(403, 'The link is not valid');
  const claim: Claim = JSON.parse(Buffer.from(text, 'base64url').toString());
  return claim.expiresAt > clock.now() ? claim : fail(403, 'The link has expired');
}

async function blobNamedBy({ db }: Services, { blobId }: TemporaryLink) {
  const named = db.read.selectFrom('blobs').selectAll().where('id', '=', blobId).where('refs', '>', 0);
  return (await named.executeTakeFirst()) ?? fail(404, 'The file no longer exists');
}

async function sendThumbnail(services: Services, response: ServerResponse, link: TemporaryLink, workspaceId: string) {
  const { id, ...blob } = await blobNamedBy(services, link);
  const file = { ...blob, blob_id: id, mime: link.mime, workspace_id: workspaceId };
  const bytes = await renderUnstored(services, file, thumbnail, services.clients.subjectOf(response.req));
  const headers = {
    'Content-Type': 'image/webp',
    'Content-Length': bytes.length,
    'Cache-Control': cacheControl.private,
  };
  response.writeHead(200, headers).end(bytes);
}

async function representBlob(services: Services, link: TemporaryLink): Promise<Representation> {
  const blob = await blobNamedBy(services, link);
  const download = link.download || mustDownload(link.mime, {});
  const charset = await charsetFor(services, blob, link.mime);
  const headers = contentHeaders({ ...link, sha256: blob.sha256, download, charset });
  return { blob, etag: `"${blob.sha256}"`, headers: [...headers, 'Access-Control-Allow-Origin', '*'] };
}

/** The picture that a signed link with this query would give. */
export function chooseTransform(
  { db }: Services,
  source: Source,
  transform: string,
): Promise<PictureRequest | undefined> {
  const query = parseDeliveryQuery(transform);
  if (query.version !== undefined || query.showcase || query.download)
    fail(400, 'transform takes only image parameters');
  const settings = bucketSettingsOf({ settings: source.bucket_settings });
  return choosePicture(db.read, source, query, { ...settings, public_preset: null });
}

/** The picture that stands in for a revision, if any does. */
async function pictureInPlaceOf(services: Services, source: Source, claim: RevisionClaim, visitor: Visitor) {
  const { client } = visitor;
  const asked = claim.transform && (await chooseTransform(services, source, claim.transform));
  if (asked) return pictureFor(services, source, asked, visitor);
  const settings = bucketSettingsOf({ settings: source.bucket_settings });
  const name = claim.audience === 'public' ? enforcedPreset(source, settings) : undefined;
  if (name === undefined) return claim.thumbnail ? thumbnailOf(services, source, client) : undefined;
  const { page, at, ...preset } = atWidth(await presetParameters(services.db.read, source.workspace_id, name));
  const request = { parameters: claim.thumbnail ? { ...preset, fm: thumbnail.format } : preset, isPreset: true };
  return pictureFor(services, source, request, { client, accepted: [] }, claim.thumbnail ? thumbnail.width : undefined);
}

async function sourceNamedBy({ db }: Services, claim: RevisionClaim): Promise<Source> {
  const found = (await findSource(db.read, claim.assetId, claim.version)) ?? fail(404, 'The file no longer exists');
  if (claim.audience === 'public' && found.published_at === null) fail(404, 'Revision not found');
  return requireServable(found);
}

/** The one of a revision's streams whose name ends the path of `url`. */
export async function representStreamFile(
  services: Services,
  claim: RevisionClaim,
  url: string,
): Promise<Representation> {
  const name = streamName.exec(url)?.[1] ?? fail(404, 'The video has no such stream');
  return streamContentOf(services, await sourceNamedBy(services, claim), name, false);
}

/** `client` is whose turn in the queue a render takes. */
export async function representRevision(
  services: Services,
  claim: RevisionClaim,
  client: string,
  accepted: string[] = [],
): Promise<DeliveryContent> {
  const source = await sourceNamedBy(services, claim);
  const getsOriginal = claim.audience === 'members' && claim.download;
  return contentOf(services, source, {
    picture: await pictureInPlaceOf(services, source, claim, { client, accepted }),
    download: claim.download ?? false,
    settings: getsOriginal ? {} : bucketSettingsOf({ settings: source.bucket_settings }),
  });
}

export const serveTemporaryLinks = (services: Services): Mount => ({
  origin: 'delivery',
  prefix,
  async handle(request, response) {
    if (!isGetOrHead(request)) return answerOtherMethod(request, response);
    allowAnyOrigin(response);
    const claim = readClaim(services, request.url ?? '');
    const refusal =
      claim.meterWorkspaceId && (await deliveryGate(services).checkVisitor(request, claim.meterWorkspaceId));
    if (refusal) throw refusal;
    if ('blobId' in claim && claim.thumbnailFor) return sendThumbnail(services, response, claim, claim.thumbnailFor);
    const representation = await ('blobId' in claim
      ? representBlob(services, claim)
      : claim.stream
        ? representStreamFile(services, claim, request.url ?? '')
        : representRevision(
            services,
            claim,
            services.clients.subjectOf(request),
            acceptedFormats(request.headers.accept),
          ));
    representation.headers.push('Cache-Control', cacheControl.private);
    await sendRepresentation(services.blobs, response, representation, (bytes) => {
      if (claim.meterWorkspaceId) deliveryMeter(services).add(claim.meterWorkspaceId, bytes);
    });
  },
});
