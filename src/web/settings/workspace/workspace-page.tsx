import type { accentThemes } from '../../../contract/workspaces.js';
import { mutate, useCan, useWorkspace } from '../../app/index.js';
import { CopyField, Field, type FormValues, Input, Notice, Select } from '../../ui/index.js';
import { Group, Options, SaveForm } from '../parts.js';
import { Ownership } from './ownership.js';

type Accent = (typeof accentThemes)[number];
const accentNames: Record<Accent, string> = {
  default: 'Teal',
  lime: 'Lime',
  iris: 'Iris',
  sunset: 'Sunset',
  sky: 'Sky',
};

function save({ changes }: FormValues) {
  const { name, ...settings } = changes(({ text }) => ({
    name: text('name'),
    defaultVisibility: text('visibility') as 'public' | 'private',
    accentTheme: text('accent') as Accent,
  }));
  return mutate('PATCH /api/workspaces/current', { body: { name, settings } });
}

export default function WorkspacePage() {
  const { id, name, settings } = useWorkspace();
  const readOnly = !useCan()('workspace:admin');
  return (
    <>
      {readOnly && <Notice>Only the owner and admins can change these settings.</Notice>}
      <SaveForm saved={[name, settings]} readOnly={readOnly} onSubmit={save}>
        <div className="grid gap-4 sm:grid-cols-2">
          <Field label="Workspace name">
            <Input name="name" required maxLength={200} defaultValue={name} />
          </Field>
          <Field label="New buckets start as" hint="Existing buckets stay as they are.">
            <Select name="visibility" defaultValue={settings.defaultVisibility}>
              <Options of={{ private: 'Private', public: 'Public' }} />
            </Select>
          </Field>
        </div>
        <Group legend="Accent colour">
          <div className="flex flex-wrap gap-2">
            {Object.entries(accentNames).map(([accent, label]) => (
              <label
                key={accent}
                data-accent={accent}
                className="relative flex h-8 items-center gap-2 rounded-md border px-2.5 outline-accent has-checked:border-accent has-checked:bg-accent-soft has-focus-visible:outline-2 has-enabled:cursor-pointer"
              >
                <input
                  type="radio"
                  name="accent"
                  value={accent}
                  defaultChecked={accent === settings.accentTheme}
                  className="sr-only"
                />
                <span className="size-4 rounded-full bg-accent" />
                {label}
              </label>
            ))}
          </div>
        </Group>
      </SaveForm>
      <Field label="Workspace ID" hint="For the X-Workspace-Id header, and for the operator’s commands.">
        <CopyField label="workspace ID" value={id} />
      </Field>
      <Ownership />
    </>
  );
}
