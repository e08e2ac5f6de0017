import type { InboxItem } from '../../contract/inbox.js';
import type { FileDecision } from '../../contract/request-forms.js';
import { client, refresh } from '../app/index.js';

/** The times apply to every kind, the bucket also to a widget's upload, and the rest only to a form's file. */
export type Choices = Omit<FileDecision, 'action'>;

interface Kind {
  label: string;
  rejection: string;
  urls(item: InboxItem): Promise<{ previewUrl: string; url: string }>;
  approve(item: InboxItem, choices: Choices): Promise<unknown>;
  reject(item: InboxItem, choices: Choices): Promise<unknown>;
}

const { replacementRequests: requests, requestForms: forms, widgets } = client;

/** The one inbox, in terms of each kind's own routes. */
export const kinds: Record<InboxItem['kind'], Kind> = {
  replacement_request: {
    label: 'Replacement request',
    rejection: "The file is deleted, and the sender's link stops working.",
    async urls({ assetId, id, hash }) {
      const preview = await requests.preview(assetId ?? '', id);
      if (preview.hash === hash) return { url: preview.url, previewUrl: preview.url };
      void refresh();
      throw new Error('The sender has uploaded another file since');
    },
    approve: ({ assetId, id, hash }, choices) => requests.approve(assetId ?? '', id, { ...choices, hash }),
    reject: ({ assetId, id, hash }) => requests.reject(assetId ?? '', id, { hash }),
  },
  request_form: {
    label: 'Request form',
    rejection: 'The file is deleted. The other files of the submission stay.',
    async urls({ id }) {
      const [preview, { url }] = await Promise.all([forms.previewFile(id), forms.downloadFile(id)]);
      return { url, previewUrl: preview.url };
    },
    approve: ({ id }, choices) => forms.decideFile(id, { ...choices, action: 'approve' }),
    reject: ({ id }, choices) => forms.decideFile(id, { ...choices, action: 'reject' }),
  },
  widget: {
    label: 'Widget',
    rejection: 'The file is deleted.',
    urls: ({ id }) => widgets.downloadSubmission(id),
    approve: ({ id }, choices) => widgets.approveSubmission(id, choices),
    reject: ({ id }) => widgets.rejectSubmission(id),
  },
};

export type Decide = (action: 'approve' | 'reject', choices: Choices) => Promise<void>;

/** The list is read again after a refusal too: someone else may have decided, or the sender replaced the file. */
export async function decide(item: InboxItem, ...[action, choices]: Parameters<Decide>): Promise<void> {
  await kinds[item.kind][action](item, choices).finally(refresh);
}
