import { bucketSettingsOf } from '../../library/buckets/index.js';
import type { Call } from '../call.js';
import { ownerFields } from '../objects/buckets.js';
import type { XmlElement } from '../payload/parse-xml.js';
import { notImplemented, refuse } from '../protocol/errors.js';
import { element, elements } from '../protocol/xml.js';

const allUsers = 'http://acs.amazonaws.com/groups/global/AllUsers';
const grantPrefix = 'x-amz-grant-';

interface Grant {
  /** An id, a group's URI or an email address. */
  grantee: string;
  permission: string;
}

/** Elsewhere an ACL is accepted and changes nothing, so that a bucket stays closed until someone turns this on. */
export const honoursAcls = (bucket: { settings: string | null }): boolean =>
  bucketSettingsOf(bucket).s3_public_acls === true;

/** The owner has every right anyway. Of all other grants, only reading for everyone can be honoured. */
function grantsPublicRead({ workspace }: Call, grants: Grant[]): boolean {
  const others = grants.filter(({ grantee }) => grantee !== workspace.id);
  const unknown = others.find(({ grantee, permission }) => grantee !== allUsers || permission !== 'READ');
  if (unknown) notImplemented(`Granting ${unknown.permission} to ${unknown.grantee}`);
  return others.length > 0;
}

function grantsInHeaders({ request }: Call): Grant[] {
  const grants: Grant[] = [];
  for (const [name, list] of request.amz) {
    if (!name.startsWith(grantPrefix) || list === '') continue;
    const permission = name.slice(grantPrefix.length).toUpperCase().replace('-', '_');
    for (const entry of list.split(',')) grants.push({ grantee: entry.replace(/^\s*\w+=|["\s]/g, ''), permission });
  }
  return grants;
}

/** Whether the request's headers ask for `public-read`. Undefined if they name no ACL. */
export function aclInHeaders(call: Call): boolean | undefined {
  const canned = call.request.header('x-amz-acl');
  const grants = grantsInHeaders(call);
  if (canned && grants.length > 0)
    refuse('InvalidRequest', 'Specifying both Canned ACLs and Header Grants is not allowed');
  if (canned) return canned.startsWith('public-read');
  return grants.length > 0 ? grantsPublicRead(call, grants) : undefined;
}

export function aclInDocument(call: Call, document: XmlElement): boolean {
  const grants = (document.child('AccessControlList')?.all('Grant') ?? []).map((grant) => {
    const grantee = grant.child('Grantee');
    const name = grantee?.field('ID') ?? grantee?.field('URI') ?? grantee?.field('EmailAddress');
    const permission = grant.field('Permission');
    return name && permission ? { grantee: name.trim(), permission: permission.trim() } : refuse('MalformedACLError');
  });
  return grantsPublicRead(call, grants);
}

function grantXml(type: string, grantee: string, Permission: string): string {
  const attributes = `xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:type="${type}"`;
  return element('Grant', `<Grantee ${attributes}>${grantee}</Grantee>${elements({ Permission })}`);
}

export function aclXml(call: Call, isPublic: boolean): string {
  const owner = ownerFields(call);
  const everyone = isPublic ? grantXml('Group', elements({ URI: allUsers }), 'READ') : '';
  return (
    element('Owner', owner) + element('AccessControlList', grantXml('CanonicalUser', owner, 'FULL_CONTROL') + everyone)
  );
}
