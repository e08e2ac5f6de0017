import { client, mutate, useWorkspace } from '../app/index.js';
import { Checkbox, Field, FormDialog, type FormValues, Input, Select, toastError } from '../ui/index.js';

export function NewBucketDialog({ onCreated, onClose }: { onCreated?(bucketId: string): void; onClose(): void }) {
  const { defaultVisibility } = useWorkspace().settings;

  async function create({ text, checked }: FormValues) {
    const { id } = await client.request('POST /api/assets/', {
      body: { name: text('name'), slug: text('slug').trim() || null },
    });
    const params = { bucket_id: id };
    // The bucket exists by now, so sending the form again would make a second one.
    try {
      await client.request('POST /api/assets/{bucket_id}/privacy', {
        params,
        query: { is_private: text('visibility') === 'private' },
      });
      await mutate('POST /api/assets/{bucket_id}/settings', {
        params,
        body: { serve_last_clean: checked('serve_last_clean'), trash_on_delete: checked('trash_on_delete') },
      });
    } catch (error) {
      toastError(error);
    }
    onCreated?.(id);
  }

  return (
    <FormDialog
      title="New bucket"
      description="A bucket holds folders and files under one set of rules."
      submitLabel="Create bucket"
      onSubmit={create}
      onClose={onClose}
    >
      <Field label="Name">
        <Input name="name" required maxLength={300} />
      </Field>
      <Field label="Slug (optional)" hint="Its name for S3 tools, such as brand-assets.">
        <Input name="slug" maxLength={300} autoCapitalize="none" />
      </Field>
      <Field label="Who can open its files">
        <Select name="visibility" defaultValue={defaultVisibility}>
          <option value="private">Private: members and signed links</option>
          <option value="public">Public: anyone with the link</option>
        </Select>
      </Field>
      <Checkbox
        name="serve_last_clean"
        defaultChecked
        label="Keep links working during a scan"
        hint="The previous revision is served until a replacement is found clean."
      />
      <Checkbox
        name="trash_on_delete"
        defaultChecked
        label="Send every delete to the trash"
        hint="Deletes through the API and S3 can then be undone too."
      />
    </FormDialog>
  );
}
