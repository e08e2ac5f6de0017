import type { RequestForm, RequestFormInput } from '../../../../contract/request-forms.js';
import { fail } from '../../../http/errors.js';
import { hashToken, newToken } from '../../../platform/crypto/tokens.js';
import { insertRow, type Tx } from '../../../platform/db/index.js';
import { newId } from '../../../platform/ids.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import { requireBelowLimit } from '../../core/plans/index.js';
import { lockWorkspace, type WorkspaceRow } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import type { Locked } from '../../locked.js';
import { dropAttempts } from './attempts.js';
import { fieldsOf, getForm, publicPathOf, toForm } from './queries.js';
import { checkFields, readDetails, readFields } from './read-input.js';
import type { FormRow } from './tables.js';

const audit = (
  services: Services,
  tx: Tx,
  by: WorkspaceActor,
  { id, name }: Pick<FormRow, 'id' | 'name'>,
  verb: string,
) => recordAudit(services, tx, by, { action: `request_form.${verb}`, metadata: { formId: id, name } });

const tokenColumns = ({ secrets }: Services, token: string) => ({
  token_hash: hashToken(token),
  sealed_token: secrets.encrypt(token),
});

const update = (tx: Tx, id: string, change: Partial<FormRow>) =>
  tx.updateTable('request_forms').set(change).where('id', '=', id).execute();

async function requireOneMoreOpen(services: Services, tx: Tx, workspace: Locked<WorkspaceRow>): Promise<void> {
  const { open } = await tx
    .selectFrom('request_forms')
    .select(tx.fn.countAll<number>().as('open'))
    .where('workspace_id', '=', workspace.id)
    .where('revoked_at', 'is', null)
    .where('expires_at', '>', services.clock.now())
    .executeTakeFirstOrThrow();
  requireBelowLimit(services, workspace, 'requestForms', open);
}

export async function createForm(services: Services, tx: Tx, by: WorkspaceActor, input: RequestFormInput) {
  const { workspace } = await lockWorkspace(tx, by.workspaceId);
  const id = newId();
  const token = newToken();
  const now = services.clock.now();
  const details = readDetails(input, now);
  const fields = readFields(input, []);
  await checkFields(services, tx, workspace, fields);
  await requireOneMoreOpen(services, tx, workspace);
  await insertRow(tx, 'request_forms', {
    id,
    workspace_id: workspace.id,
    ...details,
    fields: JSON.stringify(fields),
    ...tokenColumns(services, token),
    created_at: now,
  });
  await audit(services, tx, by, { id, ...details }, 'create');
  return { id, token, publicPath: publicPathOf(token) };
}

async function lockUnrevoked({ clock }: Services, tx: Tx, by: WorkspaceActor, id: string) {
  const { workspace } = await lockWorkspace(tx, by.workspaceId);
  const form = await getForm(tx, workspace.id, id, clock.now());
  if (form.revoked_at !== null) fail(409, 'The form was revoked');
  return { workspace, form, hasExpired: form.expires_at <= clock.now() };
}

export async function updateForm(
  services: Services,
  tx: Tx,
  by: WorkspaceActor,
  id: string,
  input: RequestFormInput,
): Promise<RequestForm> {
  const { workspace, form, hasExpired } = await lockUnrevoked(services, tx, by, id);
  const fields = readFields(input, fieldsOf(form));
  const change = { ...readDetails(input, services.clock.now()), fields: JSON.stringify(fields) };
  if (change.fields !== form.fields) {
    if (form.locking) fail(409, 'The requested files are locked, because a submission has started');
    await checkFields(services, tx, workspace, fields);
    await dropAttempts(tx, { formId: form.id });
  }
  if (hasExpired) await requireOneMoreOpen(services, tx, workspace);
  await update(tx, form.id, change);
  await audit(services, tx, by, { ...form, ...change }, 'update');
  return toForm(services, { ...form, ...change });
}

export async function rotateForm(services: Services, tx: Tx, by: WorkspaceActor, id: string) {
  const { form, hasExpired } = await lockUnrevoked(services, tx, by, id);
  if (hasExpired) fail(409, 'The form has expired');
  const token = newToken();
  await update(tx, form.id, tokenColumns(services, token));
  await audit(services, tx, by, form, 'rotate');
  return { publicPath: publicPathOf(token) };
}

export async function revokeForm(services: Services, tx: Tx, by: WorkspaceActor, id: string): Promise<void> {
  await lockWorkspace(tx, by.workspaceId);
  const form = await getForm(tx, by.workspaceId, id, services.clock.now());
  if (form.revoked_at !== null) return;
  await update(tx, form.id, { revoked_at: services.clock.now() });
  await dropAttempts(tx, { formId: form.id });
  await audit(services, tx, by, form, 'revoke');
}
