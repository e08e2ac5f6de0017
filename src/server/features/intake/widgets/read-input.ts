import type { WidgetInput } from '../../../../contract/widgets.js';
import { fail } from '../../../http/errors.js';
import { type Tx, toFlag } from '../../../platform/db/index.js';
import { requireUploadSize } from '../../core/plans/index.js';
import type { WorkspaceRow } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { maxIntakeBytes, readTypeRules } from '../candidates/index.js';
import { collectionExists } from './hooks.js';
import { findDestination } from './queries.js';
import type { Target } from './tables.js';

const maxOrigins = 30;
const maxTypeRules = 30;

function readText(field: string, given: string, limit: number): string {
  const text = given.trim();
  return text !== '' && [...text].length <= limit ? text : fail(422, `${field} must have 1 to ${limit} characters`);
}

/** As a browser writes it in `Origin`: lower case, punycode, and no default port. */
function readOrigin(text: string): string {
  if (text.length <= 300 && /^https?:\/\/[^/\\?#@*]+\/?$/i.test(text) && URL.canParse(text))
    return new URL(text).origin;
  return fail(
    422,
    `"${text.slice(0, 300)}" is not an origin: give only a scheme and a host, as in https://example.com`,
  );
}

function readOrigins(given: string | string[]): string[] {
  const origins = new Set(
    [given].flat().flatMap((value) =>
      value
        .split(/[\s,]+/)
        .filter(Boolean)
        .map(readOrigin),
    ),
  );
  if (origins.size < 1 || origins.size > maxOrigins) fail(422, `allowedOrigins must have 1 to ${maxOrigins} origins`);
  return [...origins];
}

async function readTarget(tx: Tx, workspaceId: string, input: WidgetInput): Promise<Target> {
  const [field, kind] =
    input.mode === 'create' ? (['destinationBucketId', 'bucket'] as const) : (['assetId', 'file'] as const);
  const id = input[field]?.toLowerCase() ?? fail(422, `${field} is required in ${input.mode} mode`);
  const target = { workspace_id: workspaceId, mode: input.mode, bucket_id: null, file_id: null, [`${kind}_id`]: id };
  return (await findDestination(tx, target)) ? target : fail(422, `${field} names no ${kind} of this workspace`);
}

/** A widget's configuration as columns, or the 413 or 422 that says what is wrong with it. */
export async function readWidgetInput(services: Services, tx: Tx, workspace: WorkspaceRow, input: WidgetInput) {
  if (input.approvalMode === 'auto' && !input.allowAutoPublish) {
    fail(422, 'allowAutoPublish must be true to publish uploads without review');
  }
  if (input.acceptedTypes.length > maxTypeRules) fail(422, `acceptedTypes may have ${maxTypeRules} rules at most`);
  if (input.maxBytes < 1) fail(422, 'maxBytes must be at least 1');
  if (input.maxBytes > maxIntakeBytes) fail(413, `maxBytes may be ${maxIntakeBytes} at most`);
  requireUploadSize(services, workspace, input.maxBytes);
  const collectionId = input.collectionId?.toLowerCase() ?? null;
  if (collectionId) {
    const answers = await services.hooks.fire(tx, collectionExists, { workspaceId: workspace.id, collectionId });
    if (!answers.includes(true)) fail(422, 'collectionId names no collection of this workspace');
  }
  return {
    name: readText('name', input.name, 200),
    ...(await readTarget(tx, workspace.id, input)),
    collection_id: collectionId,
    accepted_types: JSON.stringify(readTypeRules(input.acceptedTypes)),
    max_bytes: input.maxBytes,
    button_text: readText('buttonText', input.buttonText, 80),
    theme: input.theme,
    allowed_origins: JSON.stringify(readOrigins(input.allowedOrigins)),
    approval_mode: input.approvalMode,
    is_active: toFlag(input.active),
    updated_at: services.clock.now(),
  };
}
