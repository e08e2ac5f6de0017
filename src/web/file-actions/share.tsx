import { Globe } from 'lucide-react';
import { useState } from 'react';
import type { Visibility } from '../../contract/files.js';
import { client, linkTo, mutate, useAction, useApi, useCan } from '../app/index.js';
import {
  Button,
  CopyField,
  confirm,
  copyText,
  Dialog,
  Notice,
  openDialog,
  plural,
  toast,
  toastError,
} from '../ui/index.js';
import { cacheNoteFor } from './cache-note.js';
import { describe, type Entry, type FileItem, fileItem, isFile, subjectsOf } from './entries.js';
import { forEach } from './for-each.js';
import { HistoryChoice, useHidesHistory } from './history-choice.js';
import { hasLocation, LocalLinkWarning, LocationWarning, linksAreLocal } from './link-warnings.js';
import { SignLinkForm } from './sign-link-form.js';

const mostInFolders = 10_000;

const makeVisible = (request: typeof mutate, { bucketId, key }: FileItem, visibility: Visibility) =>
  request('POST /api/assets/{bucket_id}/objects/visibility', {
    params: { bucket_id: bucketId },
    query: { key, visibility },
  });

/** Reads the details of the first twenty pictures, one request each. */
async function warnOfLocations(files: FileItem[]): Promise<void> {
  const pictures = files.filter(({ contentType }) => contentType.startsWith('image/')).slice(0, 20);
  const stats = await Promise.all(pictures.map(({ assetId }) => client.files.stat(assetId)));
  const located = pictures.filter(
    (_, index) => stats[index]?.effectiveVisibility === 'public' && hasLocation(stats[index]),
  );
  if (located.length > 0)
    toast(`Anyone with the link can read the GPS location in ${describe(located, 'photo')}.`, { tone: 'warning' });
}

export async function setVisibility(files: FileItem[], visibility: Visibility): Promise<void> {
  const changed = await forEach('Changing visibility', files, (file, request) =>
    makeVisible(request, file, visibility),
  );
  if (changed.length === 0) return;
  const what = describe(changed, 'file');
  const outcome =
    visibility === 'inherit' ? `The bucket now decides who can open ${what}.` : `Made ${what} ${visibility}.`;
  const note = visibility === 'public' ? '' : await cacheNoteFor(changed);
  toast(`${outcome} ${note}`.trim(), { subjects: subjectsOf('visibility', changed) });
  await warnOfLocations(changed).catch(toastError);
}

/** A folder has no visibility of its own, so each file in it is changed, at any depth. */
export async function setVisibilityWithin(entries: Entry[], visibility: 'public' | 'private'): Promise<void> {
  if (entries.every(isFile)) return setVisibility(entries, visibility);
  const files = entries.filter(isFile);
  for (const { bucketId, key } of entries.filter((entry) => !isFile(entry))) {
    for await (const file of client.files.iterateAll({ bucket_id: bucketId, prefix: key })) {
      if (files.push(fileItem(bucketId, file)) > mostInFolders)
        throw new Error(
          `That is over ${plural(mostInFolders, 'file')}. Choose fewer, or change the bucket’s visibility`,
        );
    }
  }
  if (files.length === 0) throw new Error('There are no files in it. Those added later follow the bucket’s visibility');
  confirm({
    title: `Make ${plural(files.length, 'file')} ${visibility}?`,
    description: `This changes every file that is now in ${describe(entries)}, at any depth. Those added later follow the bucket’s visibility.`,
    confirmLabel: `Make ${visibility}`,
    onConfirm: () => void setVisibility(files, visibility),
  });
}

interface ShareDialogProps {
  file: FileItem;
  v?: number;
  /** Image parameters for the link. */
  parameters?: Record<string, string | number>;
  onClose(): void;
}

function ShareDialog({ file, v, parameters, onClose }: ShareDialogProps) {
  const canWrite = useCan()('assets:write');
  const stat = useApi('GET /api/assets/object/{asset_id}/stat', {
    params: { asset_id: file.assetId },
    query: { v },
  }).data;
  const hidesHistory = useHidesHistory(file.bucketId);
  const isPrivate = stat ? stat.effectiveVisibility === 'private' : file.isPrivate;
  const [link, setLink] = useState<{ url: string; note: string }>();

  function show(url: string, note: string) {
    setLink({ url, note });
    // Some browsers allow copying only straight after a click. The field's button is there for those.
    copyText(url).then(
      () => toast('Link copied.'),
      () => undefined,
    );
  }
  const publish = useAction(async () => {
    await makeVisible(mutate, file, 'public');
    show(linkTo(file.assetId, { ...parameters, v }), 'The file is now public: anyone with this link can open it.');
  });

  const choice = file.isPrivate
    ? 'This file is private. Sign a link that expires, or make the file public.'
    : hidesHistory
      ? 'This file is public, so it needs a signed link only for an earlier revision.'
      : 'This file is public, so a signed link restricts nothing until you make the file private.';
  return (
    <Dialog
      title={`Share “${file.name}”`}
      description={link?.note ?? choice}
      footer={link && <Button onClick={onClose}>Done</Button>}
      onClose={onClose}
    >
      {stat && hasLocation(stat) && <LocationWarning />}
      {link && <CopyField label="link" value={link.url} />}
      {link && <LocalLinkWarning />}
      {!isPrivate && <HistoryChoice bucketId={file.bucketId} />}
      {isPrivate && hidesHistory && !link && (
        <Notice>This bucket hides history: a link opens an earlier revision only if it is signed for that one.</Notice>
      )}
      {!canWrite && <Notice>Your role cannot share files. Ask a member or an admin of the workspace.</Notice>}
      {!link && canWrite && (
        <SignLinkForm
          assetId={file.assetId}
          v={v}
          parameters={parameters}
          decidesHistory={isPrivate && hidesHistory === false}
          onSigned={(url) => show(url, 'This link is shown only once. You can revoke it under Signed links.')}
          otherButtons={
            file.isPrivate && (
              <Button icon={Globe} busy={publish.busy} onClick={publish.run}>
                Make public
              </Button>
            )
          }
        />
      )}
    </Dialog>
  );
}

export const openShareDialog = (file: FileItem, v?: number, parameters?: ShareDialogProps['parameters']) =>
  openDialog((close) => <ShareDialog {...{ file, v, parameters }} onClose={close} />);

/** `v` pins the link to a revision. */
export async function copyLink(file: FileItem, v?: number): Promise<void> {
  if (file.isPrivate) return void openShareDialog(file, v);
  try {
    await copyText(linkTo(file.assetId, { v }));
    if (linksAreLocal)
      toast('Link copied. It points at localhost, so it works only on this computer.', { tone: 'warning' });
    else toast('Link copied.');
    if (v !== undefined && (await client.buckets.get(file.bucketId)).settings?.hide_history) {
      const action = { label: 'Sign a link', run: () => openShareDialog(file, v) };
      toast('This bucket hides history, so the link works only while that revision is current.', {
        tone: 'warning',
        action,
      });
    }
    await warnOfLocations([file]);
  } catch (error) {
    toastError(error);
  }
}
