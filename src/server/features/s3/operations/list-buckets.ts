import type { ServiceOperation } from '../call.js';
import { fromToken, toToken } from '../listing/parameters.js';
import { mayUse, ownerFields, s3NameOf } from '../objects/buckets.js';
import { invalidArgument } from '../protocol/errors.js';
import { sendXml } from '../protocol/respond.js';
import { element, elements, isoTime } from '../protocol/xml.js';

const maxBuckets = 10_000;

export const listBuckets: ServiceOperation = async (call) => {
  const { services, request, workspace } = call;
  const limit = request.count('max-buckets', maxBuckets);
  if (limit < 1 || limit > maxBuckets) invalidArgument('max-buckets', `${limit}`, `must be from 1 to ${maxBuckets}`);
  const prefix = request.query.get('prefix');
  const token = request.query.get('continuation-token');
  const after = token ? fromToken(token) : '';

  const rows = await services.db.read
    .selectFrom('buckets')
    .selectAll()
    .where('workspace_id', '=', workspace.id)
    .where('deleted_at', 'is', null)
    .execute();
  const buckets = rows
    .filter((bucket) => mayUse(call, bucket))
    .map((bucket) => ({ Name: s3NameOf(bucket), CreationDate: isoTime(bucket.created_at) }))
    .filter(({ Name }) => Name > after && Name.startsWith(prefix ?? ''))
    .sort((a, b) => (a.Name < b.Name ? -1 : 1));

  const page = buckets.slice(0, limit);
  const last = buckets.length > limit ? page.at(-1) : undefined;
  sendXml(
    request.response,
    'ListAllMyBucketsResult',
    element('Owner', ownerFields(call)) +
      element('Buckets', page.map((bucket) => element('Bucket', elements(bucket))).join('')) +
      elements({ ContinuationToken: last && toToken(last.Name), Prefix: prefix }),
  );
};
