import { Crop, Plus } from 'lucide-react';
import type { TransformPreset } from '../../../contract/delivery.js';
import { mutate, useApi, useCan } from '../../app/index.js';
import {
  Button,
  type Column,
  CopyButton,
  confirm,
  EmptyState,
  Loaded,
  Menu,
  MenuItem,
  openDialog,
  Section,
  Table,
  Time,
} from '../../ui/index.js';
import { NameCell } from '../parts.js';
import { PresetDialog } from './preset-dialog.js';

const remove = ({ name }: TransformPreset) =>
  confirm({
    danger: true,
    title: `Delete the preset “${name}”?`,
    description: `Every link with ?preset=${name} stops working, wherever it is embedded.`,
    confirmLabel: 'Delete preset',
    onConfirm: () => mutate('DELETE /api/platform/transform-presets/{name}', { params: { name } }),
  });

const describe = ({ params }: TransformPreset) =>
  Object.entries(params)
    .map((entry) => entry.join('='))
    .join(' · ');

export default function PresetsPage() {
  const presets = useApi('GET /api/platform/transform-presets');
  const isAdmin = useCan()('workspace:admin');
  const edit = (preset?: TransformPreset) => openDialog((close) => <PresetDialog preset={preset} onClose={close} />);
  const columns: Column<TransformPreset>[] = [
    { header: 'Preset', cell: (preset) => <NameCell name={preset.name} detail={describe(preset)} /> },
    { header: 'Changed', wideOnly: true, cell: ({ updatedAt }) => <Time value={updatedAt} /> },
    {
      header: 'Actions',
      actions: true,
      cell: (preset) => (
        <>
          <CopyButton value={`?preset=${preset.name}`} label={`Copy ?preset=${preset.name}`} />
          {isAdmin && (
            <Menu label={`Actions for ${preset.name}`}>
              <MenuItem onSelect={() => edit(preset)}>Edit</MenuItem>
              <MenuItem danger onSelect={() => remove(preset)}>
                Delete
              </MenuItem>
            </Menu>
          )}
        </>
      ),
    },
  ];
  const create = (
    <Button variant="primary" icon={Plus} disabled={!presets.data} onClick={() => edit()}>
      New preset
    </Button>
  );
  return (
    <Section
      title="All presets"
      description={`Add ?preset=NAME to a picture’s link.${isAdmin ? '' : ' The owner and admins edit presets.'}`}
      actions={isAdmin && create}
    >
      <Loaded query={presets}>
        {({ items }) => (
          <Table
            label="Presets"
            rows={items}
            rowKey={({ name }) => name}
            columns={columns}
            empty={
              <EmptyState icon={Crop} title="No presets yet">
                With a preset such as “thumbnail”, one change here resizes every picture that uses it.
              </EmptyState>
            }
          />
        )}
      </Loaded>
    </Section>
  );
}
