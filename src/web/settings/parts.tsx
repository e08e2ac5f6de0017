import { Children, type ReactNode } from 'react';
import { Button, Card, Dialog, Form, type FormProps, type FormValues, openDialog, Time, toast } from '../ui/index.js';

interface SaveFormProps {
  /** Shows the values, and offers no way to change them. */
  readOnly?: boolean;
  submitLabel?: string;
  done?: string;
  saved?: FormProps['saved'];
  onSubmit(values: FormValues): unknown;
  children: ReactNode;
}

export function SaveForm({ readOnly, submitLabel = 'Save', done = 'Saved', saved, onSubmit, children }: SaveFormProps) {
  return (
    <Card>
      <Form
        saved={saved}
        onSubmit={async (values) => {
          await onSubmit(values);
          toast(done);
        }}
        footer={(busy) =>
          !readOnly && (
            <Button type="submit" variant="primary" busy={busy} className="self-start">
              {submitLabel}
            </Button>
          )
        }
      >
        <fieldset disabled={readOnly} className="flex min-w-0 flex-col gap-4">
          {children}
        </fieldset>
      </Form>
    </Card>
  );
}

/** A `Select`'s children, from values and their labels. */
export const Options = ({ of }: { of: Record<string, string> }) =>
  Object.entries(of).map(([value, label]) => (
    <option key={value} value={value}>
      {label}
    </option>
  ));

export const Group = ({ legend, children }: { legend: string; children: ReactNode }) => (
  <fieldset className="flex min-w-0 flex-col gap-3">
    <legend className="mb-2 font-medium">{legend}</legend>
    {children}
  </fieldset>
);

/** Lets an address wrap before its `@` or a dot, rather than in the middle of a word. */
const breakable = (text: ReactNode) =>
  text && typeof text === 'string'
    ? Children.map(text.split(/(?=[@.][a-z])/), (part) => (
        <>
          {part}
          <wbr />
        </>
      ))
    : text;

/** A name over a line of detail. */
export const NameCell = ({ name, detail }: { name: ReactNode; detail?: ReactNode }) => (
  <span className="block min-w-0 wrap-anywhere">
    <span className="block font-medium">{breakable(name)}</span>
    <span className="block text-xs text-muted">{breakable(detail)}</span>
  </span>
);

export const TimeOrNever = ({ value }: { value: string | null }) =>
  value ? <Time value={value} /> : <span className="text-muted">Never</span>;

export function ActionRow({ title, action, children }: { title: string; action: ReactNode; children: ReactNode }) {
  return (
    <Card className="flex flex-wrap items-center gap-x-6 gap-y-3">
      <div className="min-w-0 flex-1 basis-56">
        <NameCell name={title} detail={children} />
      </div>
      {action}
    </Card>
  );
}

/** Hands over something to copy, such as a secret that the server gives only once. */
export function reveal(title: string, description: string, content: ReactNode): void {
  openDialog((close) => (
    <Dialog
      persistent
      size="md"
      {...{ title, description }}
      onClose={close}
      footer={<Button onClick={close}>Done</Button>}
    >
      {content}
    </Dialog>
  ));
}
