import { FolderInput } from 'lucide-react';
import { useState } from 'react';
import { Link } from 'react-router';
import type { Conversion } from '../../contract/conversions.js';
import { BucketPicker, client, filePath, refresh } from '../app/index.js';
import { isSameKind } from '../intake/type-rules.js';
import { Button, buttonClass, Field, FormDialog, type FormValues, Input, Notice, toast } from '../ui/index.js';

function NameField({ outputName }: { outputName: string }) {
  const [name, setName] = useState(outputName);
  return (
    <>
      <Field label="File name" hint="If the name is taken, that file gets a new revision.">
        <Input name="filename" required maxLength={512} value={name} onChange={({ target }) => setName(target.value)} />
      </Field>
      {!isSameKind(name, outputName) && (
        <Notice tone="warning">
          The name says another kind of file than {outputName}. Pages that embed a link of that name may break.
        </Notice>
      )}
    </>
  );
}

export function SaveButton({ job }: { job: Conversion }) {
  const [isOpen, setOpen] = useState(false);
  if (job.savedAssetId) {
    return (
      <Link to={filePath(job.savedAssetId)} className={buttonClass()}>
        Open saved file
      </Link>
    );
  }

  async function save({ text }: FormValues) {
    const place = { bucketId: text('bucket'), path: text('path'), filename: text('filename') };
    await client.conversions.saveAndWait(job.id, place);
    toast(`Saved ${place.filename}`);
    await refresh();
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
          <NameField outputName={job.outputName ?? ''} />
        </FormDialog>
      )}
    </>
  );
}
