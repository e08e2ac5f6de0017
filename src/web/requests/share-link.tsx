import { pageContext } from '../app/index.js';
import { Button, CopyField, Dialog, openDialog } from '../ui/index.js';

export const publicUrl = (path: string): string => pageContext.portalUrl + path;

export const showLink = (path: string, advice: string): void =>
  openDialog((close) => (
    <Dialog
      title="Share this link"
      description={`Anyone who has it can send files, without an account. ${advice}`}
      footer={<Button onClick={close}>Done</Button>}
      onClose={close}
    >
      <CopyField label="link" value={publicUrl(path)} />
    </Dialog>
  ));

export const shownOnce = 'Copy it now: it is shown only once.';
