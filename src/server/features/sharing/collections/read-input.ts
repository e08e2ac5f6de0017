import type { CollectionInput } from '../../../../contract/collections.js';
import { parseTimestamp } from '../../../../contract/time.js';
import { fail } from '../../../http/errors.js';
import { toFlag } from '../../../platform/db/index.js';
import { planOf } from '../../core/plans/index.js';
import type { WorkspaceRow } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { hashPagePassword } from '../passwords/index.js';
import type { CollectionRow } from './tables.js';

export type Changes = Partial<CollectionRow>;

const lengthOf = (text: string): number => [...text].length;
const lastInstant = Date.UTC(9999, 11, 31, 23, 59, 59);

function readText(field: string, value: string | null, limit: number): string | null {
  const text = value?.trim() || null;
  return text && lengthOf(text) > limit ? fail(422, `${field} must be at most ${limit} characters`) : text;
}

function readUrl(field: string, value: string | null): string | null {
  const text = readText(field, value, 2000);
  if (text === null) return null;
  const url = /^https:\/\/\S+$/i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
  return url && !url.username && !url.password ? text : fail(422, `${field} must be an HTTPS URL without credentials`);
}

function readColour(field: string, value: string | null): string | null {
  if (!value?.trim()) return null;
  const [, digits] =
    /^#?([0-9a-f]{6})$/i.exec(value.trim()) ?? fail(422, `${field} must be six hex digits, as in #0b7268`);
  return `#${digits}`;
}

function readExpiry(value: string | null): number | null {
  if (value === null) return null;
  const instant = parseTimestamp(value);
  return instant >= 0 && instant <= lastInstant ? instant : fail(422, 'expiresAt must be an ISO 8601 date and time');
}

const ifGiven = <Value, Read>(value: Value | undefined, read: (value: Value) => Read): Read | undefined =>
  value === undefined ? undefined : read(value);

/** The columns that the input sets. Hashing is slow, so this runs before the transaction. */
export async function readChanges(
  services: Services,
  workspace: WorkspaceRow,
  input: Partial<CollectionInput>,
): Promise<Changes> {
  const { brandName, brandLogoUrl, brandUrl, primaryColor, accentColor, removeServiceBranding } = input;
  const isBranded = [brandName, brandLogoUrl, brandUrl, primaryColor, accentColor, removeServiceBranding].some(Boolean);
  if (isBranded && !planOf(services, workspace).branding) fail(403, "The workspace's plan does not include branding");
  const columns: Changes = {
    name: ifGiven(input.name, (name) => readText('name', name, 200) ?? fail(422, 'name must not be empty')),
    description: ifGiven(input.description, (text) => readText('description', text, 2000)),
    access_mode: input.accessMode,
    expires_at: ifGiven(input.expiresAt, readExpiry),
    noindex: ifGiven(input.noindex, toFlag),
    brand_name: ifGiven(brandName, (name) => readText('brandName', name, 200)),
    brand_logo_url: ifGiven(brandLogoUrl, (url) => readUrl('brandLogoUrl', url)),
    brand_url: ifGiven(brandUrl, (url) => readUrl('brandUrl', url)),
    primary_color: ifGiven(primaryColor, (colour) => readColour('primaryColor', colour)),
    accent_color: ifGiven(accentColor, (colour) => readColour('accentColor', colour)),
    remove_service_branding: ifGiven(removeServiceBranding, toFlag),
    password_hash: await ifGiven(input.password, hashPagePassword),
  };
  return Object.fromEntries(Object.entries(columns).filter(([, value]) => value !== undefined));
}

/** Refuses a collection whose access mode lacks what it needs once the changes are made. */
export function requireCompleteAccess(after: CollectionRow, changes: Changes, now: number): void {
  if (after.access_mode === 'password' && after.password_hash === null) {
    fail(422, 'A password is required for password access');
  }
  if (changes.password_hash && (after.access_mode === 'public' || after.access_mode === 'expiring')) {
    fail(422, `With accessMode ${after.access_mode} no password is asked for; set accessMode to password`);
  }
  if (changes.access_mode === 'expiring' && after.expires_at === null) {
    fail(422, 'expiresAt is required for expiring access');
  }
  if (after.access_mode === 'expiring' && (changes.expires_at ?? Number.POSITIVE_INFINITY) <= now) {
    fail(422, 'expiresAt must be in the future');
  }
}
