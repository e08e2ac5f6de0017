import { fromLocalInput, toLocalInput, zoneHint } from '../intake/local-time.js';
import { Checkbox, Field, type FormValues, Input } from '../ui/index.js';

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
      <Checkbox
        name="rollbackIfUnchanged"
        defaultChecked
        label="Keep later edits"
        hint="The rollback is skipped if someone publishes another revision before it."
      />
    </>
  );
}

export const timingOf = ({ text, checked }: FormValues) => ({
  publishAt: fromLocalInput(text('publishAt')),
  rollbackAt: text('rollbackAt') ? fromLocalInput(text('rollbackAt')) : null,
  rollbackIfUnchanged: checked('rollbackIfUnchanged'),
});
