import { fromLocalInput, toLocalInput, zoneHint } from '../intake/local-time.js';
import { Field, type FormValues, Input } from '../ui/index.js';

export function TimingFields() {
  const min = toLocalInput(Date.now());
  return (
    <>
      <Field label="Publish at" hint={zoneHint}>
        <Input name="publishAt" type="datetime-local" required min={min} />
      </Field>
      <Field label="Roll back at (optional)" hint="The revision that is current now returns then.">
        <Input name="rollbackAt" type="datetime-local" min={min} />
      </Field>
    </>
  );
}

export const timingOf = ({ text }: FormValues) => ({
  publishAt: fromLocalInput(text('publishAt')),
  rollbackAt: text('rollbackAt') ? fromLocalInput(text('rollbackAt')) : null,
});
