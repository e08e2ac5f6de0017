import { Field, FormDialog, Input, openDialog } from '../ui/index.js';

interface Deletion {
  kind: 'bucket' | 'workspace';
  name: string;
  description: string;
  onConfirm(): unknown;
}

// A page collapses runs of spaces, so nobody could type them from what they see.
const asShown = (text: string) => text.normalize().replace(/\s+/g, ' ').trim();

/** For a deletion that no trash can undo. */
export function confirmByName({ kind, name, description, onConfirm }: Deletion): void {
  openDialog((close) => (
    <FormDialog
      danger
      title={`Delete “${name}” for good?`}
      description={description}
      submitLabel={`Delete ${kind}`}
      onClose={close}
      onSubmit={({ text }) => {
        if (asShown(text('name')) !== asShown(name)) throw new Error(`That is not the name of this ${kind}`);
        return onConfirm();
      }}
    >
      <Field label={`Type the ${kind}’s name to confirm`}>
        <Input name="name" required autoComplete="off" />
      </Field>
    </FormDialog>
  ));
}
