import { Copy, Download, FolderInput, Globe, Link2, Lock, Pencil, Send, Trash2 } from 'lucide-react';
import { downloadFile, useCan } from '../app/index.js';
import { send } from '../shares/send.js';
import { fileActions } from '../shell/registry.js';
import { MenuItem, MenuSeparator, openDialog, toastError } from '../ui/index.js';
import { type Entry, isFile } from './entries.js';
import { askWhereToCopy, askWhereToMove } from './move.js';
import { rename } from './name-dialog.js';
import { copyLink, setVisibilityWithin } from './share.js';
import { downloadAsZip } from './transfer.js';
import { moveToTrash } from './trash.js';

/** The items of a `Menu` for one entry or a selection. `onGone` runs once they are in the trash. */
export function EntryMenuItems({
  entries,
  shortcuts,
  onGone,
}: {
  entries: Entry[];
  shortcuts?: boolean;
  onGone?(): void;
}) {
  const can = useCan();
  const hint = (key: string) => (shortcuts ? key : undefined);
  const files = entries.filter(isFile);
  const only = entries.length === 1 ? entries[0] : undefined;
  const onlyFiles = files.length === entries.length;
  const added = onlyFiles ? fileActions.filter(({ needs, when }) => can(needs) && (when?.(files) ?? true)) : [];
  return (
    <>
      {only && isFile(only) && (
        <>
          <MenuItem icon={Link2} shortcut={hint('L')} onSelect={() => copyLink(only)}>
            Copy link
          </MenuItem>
          <MenuItem icon={Download} onSelect={() => downloadFile(only.assetId).catch(toastError)}>
            Download
          </MenuItem>
        </>
      )}
      {!(only && isFile(only)) && (
        <MenuItem icon={Download} onSelect={() => downloadAsZip(entries).catch(toastError)}>
          Download as ZIP
        </MenuItem>
      )}
      {only && can('assets:write') && (
        <MenuItem icon={Send} onSelect={() => send(only)}>
          Send
        </MenuItem>
      )}
      {added.map(({ id, icon, label, Component }) => (
        <MenuItem
          key={id}
          icon={icon}
          onSelect={() => openDialog((close) => <Component files={files} onClose={close} />)}
        >
          {label}
        </MenuItem>
      ))}
      {can('assets:write') ? (
        <>
          {only && (
            <MenuItem icon={Pencil} shortcut={hint('F2')} onSelect={() => rename(only)}>
              Rename
            </MenuItem>
          )}
          <MenuItem icon={FolderInput} shortcut={hint('M')} onSelect={() => askWhereToMove(entries)}>
            Move
          </MenuItem>
          <MenuItem icon={Copy} onSelect={() => askWhereToCopy(entries)}>
            Make a copy
          </MenuItem>
          {(!onlyFiles || files.some((file) => file.isPrivate)) && (
            <MenuItem icon={Globe} onSelect={() => setVisibilityWithin(entries, 'public').catch(toastError)}>
              Make public
            </MenuItem>
          )}
          {(!onlyFiles || files.some((file) => !file.isPrivate)) && (
            <MenuItem icon={Lock} onSelect={() => setVisibilityWithin(entries, 'private').catch(toastError)}>
              Make private
            </MenuItem>
          )}
          <MenuSeparator />
          <MenuItem danger icon={Trash2} shortcut={hint('Del')} onSelect={() => moveToTrash(entries, onGone)}>
            Move to trash
          </MenuItem>
        </>
      ) : (
        <MenuItem disabled icon={Lock} onSelect={() => undefined}>
          Your role cannot make changes
        </MenuItem>
      )}
    </>
  );
}
