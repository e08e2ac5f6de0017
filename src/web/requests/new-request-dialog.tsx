import { mutate } from '../app/index.js';
import { Field, FormDialog, type FormValues, Input, Textarea } from '../ui/index.js';
import { showLink, shownOnce } from './share-link.js';

interface Props {
  files: { assetId: string; name: string }[];
  onClose(): void;
}

export default function NewRequestDialog({ files: [file], onClose }: Props) {
  if (!file) return null;
  const create = async ({ text }: FormValues) => {
    const { sharePath } = await mutate('POST /api/assets/{asset_id}/replacement-requests', {
      params: { asset_id: file.assetId },
      body: { recipientName: text('recipient'), note: text('note'), expiresInDays: Number(text('days')) },
    });
    showLink(sharePath, shownOnce);
  };
  return (
    <FormDialog
      title="Request a new version"
      description={`Someone outside sends a file, and it replaces ${file.name} once you approve it.`}
      submitLabel="Create link"
      onSubmit={create}
      onClose={onClose}
    >
      <Field label="Recipient (optional)">
        <Input name="recipient" maxLength={200} />
      </Field>
      <Field label="Note to them (optional)">
        <Textarea name="note" maxLength={2000} />
      </Field>
      <Field label="Days until the link expires">
        <Input name="days" type="number" required min={1} max={30} defaultValue={7} />
      </Field>
    </FormDialog>
  );
}
