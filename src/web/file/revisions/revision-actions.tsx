import type { Revision } from '../../../contract/revisions.js';
import { client, mutate } from '../../app/index.js';
import { cacheNoteFor } from '../../file-actions/cache-note.js';
import { type FileItem, subjectsOf } from '../../file-actions/entries.js';
import { confirm, Field, FormDialog, type FormValues, Input, openDialog, Textarea, toast } from '../../ui/index.js';

const paramsOf = (assetId: string, { versionNumber }: Revision) => ({ asset_id: assetId, version: versionNumber });

export const isServable = ({ scanStatus }: Revision): boolean => scanStatus === null || scanStatus === 'clean';

export const titleOf = ({ versionNumber, label }: Revision): string =>
  `Revision ${versionNumber}${label ? `: ${label}` : ''}`;

export function editNotes(assetId: string, revision: Revision): void {
  // The route writes both, so what was not edited is taken as it stands now.
  async function save({ changes }: FormValues) {
    const stored = (await client.revisions.list(assetId)).find(({ id }) => id === revision.id) ?? revision;
    const edits = changes(({ text }) => ({ label: text('label'), note: text('note') }));
    await mutate('PATCH /api/assets/{asset_id}/versions/{version}', {
      params: paramsOf(assetId, revision),
      body: { label: stored.label, note: stored.note, ...edits },
    });
  }
  openDialog((close) => (
    <FormDialog title={`Revision ${revision.versionNumber}`} submitLabel="Save" onSubmit={save} onClose={close}>
      <Field label="Label" hint="A labelled revision is never removed by the bucket’s retention rule.">
        <Input name="label" maxLength={120} autoComplete="off" defaultValue={revision.label ?? ''} />
      </Field>
      <Field label="Note">
        <Textarea name="note" maxLength={1000} defaultValue={revision.note ?? ''} />
      </Field>
    </FormDialog>
  ));
}

/** Rolls back or forward. */
export async function serveRevision(file: FileItem, version: number): Promise<void> {
  await mutate('POST /api/assets/{asset_id}/versions/{version}/promote', {
    params: { asset_id: file.assetId, version },
  });
  toast(`The link now serves revision ${version}.`, { subjects: subjectsOf('revision', [file]) });
}

export async function makeCurrent(file: FileItem, revision: Revision, verb: string): Promise<void> {
  confirm({
    title: `Serve revision ${revision.versionNumber}?`,
    description: `The permanent link switches at once, and no revision is deleted. ${await cacheNoteFor([file])}`,
    confirmLabel: verb,
    onConfirm: () => serveRevision(file, revision.versionNumber),
  });
}

export function deleteRevision(assetId: string, revision: Revision): void {
  confirm({
    danger: true,
    title: `Delete revision ${revision.versionNumber}?`,
    description: 'Links that are pinned to it stop working. It does not go to the trash, so this cannot be undone.',
    confirmLabel: 'Delete revision',
    onConfirm: () =>
      mutate('DELETE /api/assets/{asset_id}/versions/{version}', { params: paramsOf(assetId, revision) }),
  });
}
