import { ChevronDown, FileUp, FolderPlus, FolderUp, Upload } from 'lucide-react';
import { useEffect } from 'react';
import { useParams, useSearchParams } from 'react-router';
import { BucketBadges, nameOf, parentOf, useBuckets, useCan } from '../app/index.js';
import { createFolder } from '../file-actions/name-dialog.js';
import { Badge, Button, Menu, MenuItem, toastError, useFileDrop, useTitle } from '../ui/index.js';
import { DropOverlay } from '../uploads/drop-overlay.js';
import { gatherChosen, gatherDropped, gatherPasted, type UploadSelection } from '../uploads/gather.js';
import { startUploads } from '../uploads/queue.js';
import { useFileChooser } from '../uploads/use-file-chooser.js';
import { Breadcrumbs } from './breadcrumbs.js';
import { FolderContents } from './folder-contents.js';

export default function FolderScreen() {
  const { bucketId = '' } = useParams();
  const path = (useSearchParams()[0].get('path') ?? '').replace(/[^/]$/, '$&/');
  const bucket = useBuckets().data?.find(({ id }) => id === bucketId);
  const canWrite = useCan()('assets:write');
  const name = path ? nameOf(path) : bucket?.name;
  useTitle(name);

  const upload = (gathered: UploadSelection) => startUploads(bucketId, path, gathered);
  const files = useFileChooser('files', (chosen) => upload(gatherChosen(chosen)));
  const folder = useFileChooser('folder', (chosen) => upload(gatherChosen(chosen)));
  const { over, handlers } = useFileDrop((transfer) => gatherDropped(transfer).then(upload, toastError), canWrite);

  useEffect(() => {
    if (!canWrite) return;
    function onPaste({ clipboardData }: ClipboardEvent) {
      if (clipboardData?.files.length && !document.querySelector('[data-modal]'))
        startUploads(bucketId, path, gatherPasted(clipboardData.files));
    }
    document.addEventListener('paste', onPaste);
    return () => document.removeEventListener('paste', onPaste);
  }, [bucketId, path, canWrite]);

  return (
    <div {...handlers} className="relative flex h-full flex-col">
      <div className="flex items-end gap-2 px-4 pt-4 md:px-6 md:pt-5">
        <div className="min-w-0 flex-1">
          <Breadcrumbs bucketId={bucketId} folder={path ? parentOf(path) : undefined} />
          <div className="flex items-center gap-2.5">
            <h1 className="truncate text-xl/8 font-semibold tracking-tight">{name ?? 'Bucket'}</h1>
            {bucket && !path && (
              <span className="flex gap-1 max-sm:hidden">
                <BucketBadges bucket={bucket} />
              </span>
            )}
          </div>
        </div>
        {canWrite ? (
          <>
            <Button icon={FolderPlus} onClick={() => createFolder(bucketId, path)}>
              <span className="max-sm:sr-only">New folder</span>
            </Button>
            <Menu
              trigger={
                <Button variant="primary" icon={Upload}>
                  Upload
                  <ChevronDown className="-mr-1" />
                </Button>
              }
            >
              <MenuItem icon={FileUp} onSelect={files.open}>
                Files
              </MenuItem>
              <MenuItem icon={FolderUp} onSelect={folder.open}>
                A folder
              </MenuItem>
            </Menu>
            {files.input}
            {folder.input}
          </>
        ) : (
          <Badge>View only</Badge>
        )}
      </div>
      <FolderContents key={`${bucketId}/${path}`} bucketId={bucketId} path={path} onUpload={files.open} />
      {over && <DropOverlay>{`Drop to upload to ${name}`}</DropOverlay>}
    </div>
  );
}
