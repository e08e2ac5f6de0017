import type { FormSubmission, RequestedFile, RequestForm } from '../../../../contract/request-forms.js';
import { formatTimestamp } from '../../../../contract/time.js';
import { fail } from '../../../http/errors.js';
import type { Reader } from '../../../platform/db/index.js';
import type { Services } from '../../feature.js';
import { publicationsOf } from '../../library/schedules/index.js';
import type { Provenance } from '../candidates/index.js';
import type { FormFileRow, FormRow } from './tables.js';

export const fieldsOf = (form: FormRow): RequestedFile[] => JSON.parse(form.fields);
export const publicPathOf = (token: string): string => `/request/${token}`;

export type CountedForm = FormRow & { locking: number | null; finished: number | null };

const selectForms = (db: Reader, workspaceId: string, now: number) =>
  db
    .selectFrom('request_forms')
    .selectAll()
    .select((eb) => {
      const submissions = eb.selectFrom('form_submissions').whereRef('form_id', '=', 'request_forms.id');
      const locking = submissions.where(({ eb, or, exists, selectFrom }) =>
        or([
          eb('submitted_at', 'is not', null),
          eb('active_until', '>', now),
          exists(
            selectFrom('form_files')
              .select('form_files.id')
              .whereRef('submission_id', '=', 'form_submissions.id')
              .where('status', '!=', 'uploading'),
          ),
        ]),
      );
      return [
        locking.select(({ fn }) => fn.countAll<number>().as('count')).as('locking'),
        submissions.select(({ fn }) => fn.count<number>('submitted_at').as('count')).as('finished'),
      ];
    })
    .where('workspace_id', '=', workspaceId);

export async function getForm(db: Reader, workspaceId: string, id: string, now: number): Promise<CountedForm> {
  const form = await selectForms(db, workspaceId, now).where('id', '=', id.toLowerCase()).executeTakeFirst();
  return form ?? fail(404, 'Request form not found');
}

export const toForm = ({ secrets }: Services, row: CountedForm): RequestForm => ({
  id: row.id,
  name: row.name,
  instructions: row.instructions,
  expiresAt: formatTimestamp(row.expires_at),
  revokedAt: formatTimestamp(row.revoked_at),
  submissionCount: row.finished ?? 0,
  filesLocked: Boolean(row.locking),
  publicPath: publicPathOf(secrets.decrypt(row.sealed_token)),
  files: fieldsOf(row),
  createdAt: formatTimestamp(row.created_at),
});

export async function listForms(services: Services, workspaceId: string): Promise<RequestForm[]> {
  const forms = selectForms(services.db.read, workspaceId, services.clock.now())
    .orderBy('created_at', 'desc')
    .orderBy('id', 'desc');
  return (await forms.execute()).map((row) => toForm(services, row));
}

export async function getFormFile(db: Reader, workspaceId: string, id: string): Promise<FormFileRow> {
  const file = db.selectFrom('form_files').selectAll().where('id', '=', id.toLowerCase());
  return (await file.where('workspace_id', '=', workspaceId).executeTakeFirst()) ?? fail(404, 'File not found');
}

export async function listSubmissions(db: Reader, workspaceId: string): Promise<FormSubmission[]> {
  const submissions = await db
    .selectFrom('form_submissions as submission')
    .innerJoin('request_forms', 'request_forms.id', 'submission.form_id')
    .selectAll('submission')
    .select('name')
    .where('submission.workspace_id', '=', workspaceId)
    .orderBy('submission.created_at', 'desc')
    .orderBy('submission.id', 'desc')
    .limit(200)
    .execute();
  if (submissions.length === 0) return [];
  const ids = submissions.map(({ id }) => id);
  const files = await db
    .selectFrom('form_files')
    .selectAll()
    .where('submission_id', 'in', ids)
    .orderBy('created_at')
    .execute();
  const publicationOf = await publicationsOf(db, files);
  return submissions.map((row) => ({
    id: row.id,
    formId: row.form_id,
    formName: row.name,
    respondentName: row.respondent_name,
    respondentEmail: row.respondent_email,
    status: row.submitted_at === null ? 'draft' : 'submitted',
    submittedAt: formatTimestamp(row.submitted_at),
    files: files
      .filter((file) => file.submission_id === row.id)
      .map((file) => ({
        id: file.id,
        fieldId: file.field_id,
        label: file.label,
        filename: file.filename,
        mime: file.mime,
        byteSize: file.byte_size,
        status: file.status,
        assetId: file.result_file_id,
        publication: publicationOf(file),
        note: file.note,
      })),
  }));
}

export async function traceFormFiles(db: Reader, slotIds: string[]): Promise<Provenance[]> {
  const rows = await db
    .selectFrom('form_files')
    .innerJoin('form_submissions', 'form_submissions.id', 'form_files.submission_id')
    .innerJoin('request_forms', 'request_forms.id', 'form_submissions.form_id')
    .selectAll('form_files')
    .select(['name', 'respondent_name', 'respondent_email', 'submitted_at'])
    .where('slot_id', 'in', slotIds)
    .execute();
  return rows.map((row) => ({
    slotId: row.slot_id,
    kind: 'request_form',
    id: row.id,
    source: `${row.name}: ${row.label}`,
    sender: [row.respondent_name, row.respondent_email].filter(Boolean).join(', ') || null,
    assetId: row.target_file_id,
    bucketId: row.bucket_id,
    isUnfinished: row.submitted_at === null,
  }));
}
