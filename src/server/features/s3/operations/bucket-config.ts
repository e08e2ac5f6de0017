import { KiB } from '../../../platform/sizes.js';
import { requireMayDestroy } from '../../library/buckets/index.js';
import type { BucketOperation, Call } from '../call.js';
import { type BucketConfig, changeConfig, type S3Bucket } from '../config/bucket-config.js';
import { corsRuleXml, parseCorsRules } from '../config/cors.js';
import { parsePolicy } from '../config/policy.js';
import { maxBucketTags, parseTagging, tagSetXml } from '../config/tags.js';
import { erasesVersions } from '../lifecycle/expiry.js';
import { lifecycleRuleXml, parseLifecycleRules } from '../lifecycle/parse-rules.js';
import { s3NameOf } from '../objects/buckets.js';
import { Payload } from '../payload/payload.js';
import { refuse, type S3Code } from '../protocol/errors.js';
import { commonHeaders, sendEmpty, sendXml } from '../protocol/respond.js';
import { elements } from '../protocol/xml.js';

const maxCorsBytes = 64 * KiB;

async function store({ services, by, request }: Call, bucket: S3Bucket, change: BucketConfig, status = 204) {
  await changeConfig(services, by, bucket.id, change);
  sendEmpty(request.response, status);
}

const missing = (code: S3Code, { request }: Call) => refuse(code, undefined, { BucketName: request.bucketName });

export const getBucketPolicy: BucketOperation = (call, { config }) => {
  const { response } = call.request;
  const body = Buffer.from((config.policy ?? missing('NoSuchBucketPolicy', call)).document);
  const headers = ['Content-Type', 'application/json', 'Content-Length', String(body.length)];
  response.writeHead(200, [...commonHeaders(response), ...headers, 'Cache-Control', 'no-store']).end(body);
};

export const putBucketPolicy: BucketOperation = async (call, bucket) => {
  const document = new TextDecoder().decode(await new Payload(call).read());
  await store(call, bucket, { policy: parsePolicy(document, [s3NameOf(bucket), bucket.id]) });
};

export const deleteBucketPolicy: BucketOperation = (call, bucket) => store(call, bucket, { policy: undefined });

/** Every policy that can be stored grants something to everyone. */
export const getBucketPolicyStatus: BucketOperation = (call, { config }) => {
  if (!config.policy) missing('NoSuchBucketPolicy', call);
  sendXml(call.request.response, 'PolicyStatus', elements({ IsPublic: true }));
};

export const getBucketCors: BucketOperation = (call, { config }) => {
  const rules = config.cors ?? missing('NoSuchCORSConfiguration', call);
  sendXml(call.request.response, 'CORSConfiguration', rules.map(corsRuleXml).join(''));
};

export const putBucketCors: BucketOperation = async (call, bucket) => {
  const cors = parseCorsRules(await new Payload(call).readXml('CORSConfiguration'));
  if (JSON.stringify(cors).length > maxCorsBytes)
    refuse('MaxMessageLengthExceeded', 'CORS rules may have 64 KB in all');
  await store(call, bucket, { cors }, 200);
};

export const deleteBucketCors: BucketOperation = (call, bucket) => store(call, bucket, { cors: undefined });

export const getBucketLifecycle: BucketOperation = (call, { config }) => {
  const rules = config.lifecycle ?? missing('NoSuchLifecycleConfiguration', call);
  sendXml(call.request.response, 'LifecycleConfiguration', rules.map(lifecycleRuleXml).join(''));
};

export const putBucketLifecycle: BucketOperation = async (call, bucket) => {
  const lifecycle = parseLifecycleRules(await new Payload(call).readXml('LifecycleConfiguration'));
  if (lifecycle.some(erasesVersions)) requireMayDestroy(call.by, bucket, 'have old versions erased');
  await store(call, bucket, { lifecycle }, 200);
};

export const deleteBucketLifecycle: BucketOperation = (call, bucket) => store(call, bucket, { lifecycle: undefined });

export const getBucketTagging: BucketOperation = (call, { config }) =>
  sendXml(call.request.response, 'Tagging', tagSetXml(config.tags ?? missing('NoSuchTagSet', call)));

export const putBucketTagging: BucketOperation = async (call, bucket) => {
  const tags = parseTagging(await new Payload(call).readXml('Tagging'), maxBucketTags);
  await store(call, bucket, { tags: tags.length > 0 ? tags : undefined });
};

export const deleteBucketTagging: BucketOperation = (call, bucket) => store(call, bucket, { tags: undefined });
