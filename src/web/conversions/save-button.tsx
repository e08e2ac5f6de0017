import { FolderInput } from 'lucide-react';
import { useState } from 'react';
import { Link } from 'react-router';
import type { Conversion } from '../../contract/conversions.js';
import { BucketPicker, client, filePath, refresh } from '../app/index.js';
import { Button, buttonClass, Field, FormDialog, type FormValues, Input, toast } from '../ui/index.js';

export function SaveButton({ job }: { job: Conversion }) {
  const [isOpen, setOpen] = useState(false);
  const [assetId, setAssetId] = useState(job.savedAssetId);
  if (assetId) {
    return (
      <Link to={filePath(assetId)} className={buttonClass()}>
        Open saved file
      </Link>
    );
  }

  async function save({ text }: FormValues) {
    const place = { bucketId: text('bucket'), path: text('path'), filename: text('filename') };
    const saved = await client.conversions.saveAndWait(job.id, place);
    toast(`Saved ${place.filename}`);
    setAssetId(saved.savedAssetId);
    void refresh();
  }

  return (
    <>
      <Button icon={FolderInput} onClick={() => setOpen(true)}>
        Save
      </Button>
      {isOpen && (
        <FormDialog title="Save to a bucket" submitLabel="Save" onSubmit={save} onClose={() => setOpen(false)}>
          <Field label="Bucket">
            <BucketPicker name="bucket" />
          </Field>
          <Field label="Folder" hint="Leave it empty for the top of the bucket.">
            <Input name="path" maxLength={1024} />
          </Field>
          <Field label="File name" hint="If the name is taken, that file gets a new revision.">
            <Input name="filename" required maxLength={512} defaultValue={job.outputName ?? ''} />
          </Field>
        </FormDialog>
      )}
    </>
  );
}
