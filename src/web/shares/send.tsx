import type { Entry } from '../file-actions/entries.js';
import { onDemand, openDialog } from '../ui/index.js';

const NewShareDialog = onDemand<{ entry: Entry; onClose(): void }>(() => import('./new-share-dialog.js'), null);

export const send = (entry: Entry) => openDialog((close) => <NewShareDialog entry={entry} onClose={close} />);
