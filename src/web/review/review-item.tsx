import { CalendarClock, Check, X } from 'lucide-react';
import { type MouseEvent, useState } from 'react';
import type { InboxItem } from '../../contract/inbox.js';
import { BucketPicker, FilePicker, type PickedFile, useAction, useApi, useBuckets, useCan } from '../app/index.js';
import { TimingFields, timingOf } from '../schedules/timing-fields.js';
import {
  Button,
  Facts,
  Field,
  FormDialog,
  inPlainWords,
  Notice,
  openDialog,
  Textarea,
  Time,
  toast,
} from '../ui/index.js';
import { Comparison, type CurrentFile } from './comparison.js';
import { type Choices, type Decide, kinds } from './decisions.js';

const approveLater = (item: InboxItem, decide: Decide, choices: Choices) =>
  openDialog((close) => (
    <FormDialog
      title="Approve for later"
      description={`Until then, nobody outside the workspace can reach ${item.filename}.`}
      submitLabel="Approve and schedule"
      onClose={close}
      onSubmit={async (values) => {
        await decide('approve', { ...choices, ...timingOf(values) });
        toast('Approved and scheduled');
      }}
    >
      <TimingFields />
    </FormDialog>
  ));

const reject = (item: InboxItem, decide: Decide) =>
  openDialog((close) => (
    <FormDialog
      title={`Reject ${item.filename}?`}
      description={kinds[item.kind].rejection}
      submitLabel="Reject and delete"
      danger
      onClose={close}
      onSubmit={({ text }) => decide('reject', { note: text('note') })}
    >
      {item.kind === 'request_form' && (
        <Field label="Note (optional)" hint="Kept with the submission. The sender does not see it.">
          <Textarea name="note" maxLength={2000} />
        </Field>
      )}
    </FormDialog>
  ));

/** The second half of a double click lands on the buttons of a file that has only just appeared. */
const onFirstClick = (act: () => unknown) => (event: MouseEvent) => event.detail < 2 && act();

function currentOf({ assetId, current }: InboxItem, picked: PickedFile | undefined): CurrentFile | undefined {
  if (picked) return { assetId: picked.assetId, name: picked.name, mime: picked.contentType, byteSize: picked.size };
  return assetId && current ? { assetId, ...current } : undefined;
}

/** What stands in the way of an approval: in the file's own destination, or in the bucket chosen instead. */
function useObstacle(item: InboxItem, bucketId: string | null | undefined) {
  const request = { params: { item_id: item.id }, query: { bucketId: bucketId ?? '' } };
  // Static, since asking again once the file is decided would be refused.
  const tuning = { enabled: Boolean(bucketId), staleTime: 'static', gcTime: 0 } as const;
  const check = useApi('GET /api/inbox/{item_id}/obstacle', request, tuning);
  return { obstacle: bucketId ? check.data?.obstacle : item.obstacle, isChecking: check.isLoading };
}

interface ReviewItemProps {
  item: InboxItem;
  /** It can no longer be decided. */
  isStale: boolean;
  onDecide: Decide;
}

export function ReviewItem({ item, isStale, onDecide }: ReviewItemProps) {
  const canWrite = useCan()('assets:write');
  const [bucketId, setBucketId] = useState<string>();
  const [picked, setPicked] = useState<PickedFile>();
  const isForm = item.kind === 'request_form';
  // A file that replaces another is offered a bucket only if it cannot do so.
  const isRoutable =
    canWrite && !isStale && item.kind !== 'replacement_request' && (!item.current || item.obstacle !== null);
  const choices: Choices = isRoutable
    ? { bucketId: picked?.bucketId ?? bucketId, replacementAssetId: picked?.assetId }
    : {};
  const current = choices.bucketId && !picked ? undefined : currentOf(item, picked);
  const bucket = useBuckets().data?.find(({ id }) => id === (bucketId ?? (item.current ? null : item.bucketId)));
  const { obstacle, isChecking } = useObstacle(item, choices.bucketId);
  const approve = useAction(() => onDecide('approve', choices), 'Approved');
  const isBlocked = isStale || isChecking || Boolean(obstacle) || item.scanStatus === 'infected';

  return (
    <article aria-label={item.filename} className="flex flex-col gap-4">
      <div className="flex flex-wrap items-center justify-between gap-3">
        <h2 className="min-w-0 text-base font-semibold wrap-anywhere">{item.filename}</h2>
        {canWrite && (
          <div className="flex flex-wrap gap-2 max-sm:w-full max-sm:*:grow">
            <Button icon={X} onClick={onFirstClick(() => reject(item, onDecide))} disabled={isStale}>
              Reject
            </Button>
            {current && (
              <Button
                icon={CalendarClock}
                disabled={isBlocked}
                onClick={onFirstClick(() => approveLater(item, onDecide, choices))}
              >
                Approve for later
              </Button>
            )}
            <Button
              variant="primary"
              icon={Check}
              disabled={isBlocked}
              busy={approve.busy}
              onClick={onFirstClick(approve.run)}
            >
              Approve
            </Button>
          </div>
        )}
      </div>
      {obstacle && !isStale && (
        <Notice tone="warning" title="This cannot be approved as it stands">
          {inPlainWords(obstacle)} {isRoutable && 'You can choose another bucket.'}
        </Notice>
      )}
      {isRoutable && (
        <div className="flex flex-wrap items-end gap-2">
          {!picked && (
            <Field label="Bucket" className="w-56">
              <BucketPicker value={bucket?.id ?? ''} onChange={setBucketId} />
            </Field>
          )}
          {isForm && (
            <div className="max-w-full">
              <FilePicker label="Replace a file instead" chosenName={picked?.name} onPick={setPicked} />
            </div>
          )}
          {picked && <Button onClick={() => setPicked(undefined)}>Add as a new file instead</Button>}
        </div>
      )}
      {item.isUnfinished && <Notice>The sender has not finished this submission. More files may follow.</Notice>}
      {current && current.mime !== item.mime && (
        <Notice tone="warning" title="This is another kind of file">
          The link of {current.name} would serve {item.mime} in place of {current.mime}. Pages that embed it may break.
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
            : bucket && !obstacle && `A new file in ${bucket.name}/${isForm ? 'requests' : 'widget-submissions'}`,
        }}
      />
    </article>
  );
}
