import { CalendarClock, Check, X } from 'lucide-react';
import { useState } from 'react';
import type { InboxItem } from '../../contract/inbox.js';
import { BucketPicker, FilePicker, type PickedFile, useAction, useBuckets, useCan } from '../app/index.js';
import { TimingFields, timingOf } from '../schedules/timing-fields.js';
import { Button, Facts, Field, FormDialog, Notice, openDialog, Textarea, Time, toast } from '../ui/index.js';
import { Comparison, type CurrentFile } from './comparison.js';
import { type Choices, decide, kinds } from './decisions.js';

const approveLater = (item: InboxItem, choices: Choices) =>
  openDialog((close) => (
    <FormDialog
      title="Approve for later"
      description={`Until then, nobody outside the workspace can reach ${item.filename}.`}
      submitLabel="Approve and schedule"
      onClose={close}
      onSubmit={async (values) => {
        await decide(item, 'approve', { ...choices, ...timingOf(values) });
        toast('Approved and scheduled');
      }}
    >
      <TimingFields />
    </FormDialog>
  ));

const reject = (item: InboxItem) =>
  openDialog((close) => (
    <FormDialog
      title={`Reject ${item.filename}?`}
      description={kinds[item.kind].rejection}
      submitLabel="Reject and delete"
      danger
      onClose={close}
      onSubmit={({ text }) => decide(item, 'reject', { note: text('note') })}
    >
      {item.kind === 'request_form' && (
        <Field label="Note (optional)" hint="Kept with the submission. The sender does not see it.">
          <Textarea name="note" maxLength={2000} />
        </Field>
      )}
    </FormDialog>
  ));

function currentOf({ assetId, current }: InboxItem, picked: PickedFile | undefined): CurrentFile | undefined {
  if (picked) return { assetId: picked.assetId, name: picked.name, mime: picked.contentType, byteSize: picked.size };
  return assetId && current ? { assetId, ...current } : undefined;
}

export function ReviewItem({ item }: { item: InboxItem }) {
  const canWrite = useCan()('assets:write');
  const [bucketId, setBucketId] = useState(item.bucketId);
  const [picked, setPicked] = useState<PickedFile>();
  const bucket = useBuckets().data?.find(({ id }) => id === bucketId);
  const current = currentOf(item, picked);
  const isForm = item.kind === 'request_form';
  const isRoutable = isForm && !item.current && canWrite;
  const isOrphan = !isForm && item.assetId !== null && !current;
  const choices: Choices = isRoutable
    ? { bucketId: picked?.bucketId ?? bucketId, replacementAssetId: picked?.assetId }
    : {};
  const approve = useAction(() => decide(item, 'approve', choices), 'Approved');
  const isBlocked = item.scanStatus === 'infected' || isOrphan;

  return (
    <article aria-label={item.filename} className="flex flex-col gap-4">
      <div className="flex flex-wrap items-center justify-between gap-3">
        <h2 className="min-w-0 text-base font-semibold wrap-anywhere">{item.filename}</h2>
        {canWrite && (
          <div className="flex flex-wrap gap-2 max-sm:w-full max-sm:*:grow">
            <Button icon={X} onClick={() => reject(item)}>
              Reject
            </Button>
            {current && (
              <Button icon={CalendarClock} disabled={isBlocked} onClick={() => approveLater(item, choices)}>
                Approve for later
              </Button>
            )}
            <Button
              variant="primary"
              icon={Check}
              disabled={isBlocked}
              busy={approve.busy}
              // The second half of a double click would land on the next file's button.
              onClick={({ detail: clicks }) => clicks < 2 && approve.run()}
            >
              Approve
            </Button>
          </div>
        )}
      </div>
      {isOrphan && (
        <Notice tone="warning">
          The file that this would replace was deleted. Restore it from the trash, or reject this.
        </Notice>
      )}
      <Comparison item={item} current={current} />
      <Facts
        facts={{
          From: item.sender ?? 'Someone who gave no name',
          [kinds[item.kind].label]: item.source,
          Received: <Time exact value={item.submittedAt} />,
          'Deleted if undecided': item.expiresAt && <Time exact value={item.expiresAt} />,
          'Malware scan': item.scanStatus === 'clean' && 'Clean',
          'On approval': current
            ? `A new revision of ${current.name}, behind the same link`
            : bucket && `A new file in ${bucket.name}/${isForm ? 'requests' : 'widget-submissions'}`,
        }}
      />
      {isRoutable && (
        <div className="flex flex-wrap items-end gap-2 border-t pt-4">
          {!picked && (
            <Field label="Bucket" className="w-56">
              <BucketPicker value={bucket?.id ?? ''} onChange={setBucketId} />
            </Field>
          )}
          <div className="max-w-full">
            <FilePicker label="Replace a file instead" chosenName={picked?.name} onPick={setPicked} />
          </div>
          {picked && <Button onClick={() => setPicked(undefined)}>Add as a new file instead</Button>}
        </div>
      )}
    </article>
  );
}
