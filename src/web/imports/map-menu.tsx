import { Download } from 'lucide-react';
import { useState } from 'react';
import { type MapFormat, mapFormats } from '../../contract/site-import-terms.js';
import { type client, useAction } from '../app/index.js';
import { Button, Field, FormDialog, Menu, MenuItem, Notice, openDialog, Select } from '../ui/index.js';

const labels: Record<MapFormat, string> = {
  json: 'JSON',
  csv: 'CSV',
  nginx: 'nginx redirects',
  caddy: 'Caddy redirects',
  netlify: 'Netlify redirects',
};

type MapRoutes = typeof client.imports | typeof client.siteImports;
type MapRequest = { format: MapFormat; host?: string };

/** The route needs the session's header, so a plain link would not do. */
async function saveMap(routes: MapRoutes, id: string, query: MapRequest): Promise<void> {
  const response = await routes.map(id, query);
  const download = /filename="(.*?)"/.exec(response.headers.get('content-disposition') ?? '')?.[1] ?? '';
  // As text, the browser would add `.txt` to Netlify's `_redirects`.
  const href = URL.createObjectURL(new Blob([await response.blob()], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function HostDialog({
  hosts,
  onSave,
  onClose,
}: {
  hosts: string[];
  onSave(wanted: MapRequest): unknown;
  onClose(): void;
}) {
  return (
    <FormDialog
      title="The map of one host"
      description="A web server sees only its own paths, so each host has its own rules."
      submitLabel="Download"
      onClose={onClose}
      onSubmit={({ text }) => onSave({ host: text('host'), format: text('format') as MapFormat })}
    >
      <Field label="Host">
        <Select name="host">
          {hosts.map((host) => (
            <option key={host}>{host}</option>
          ))}
        </Select>
      </Field>
      <Field label="Format">
        <Select name="format" defaultValue="nginx">
          {mapFormats.map((format) => (
            <option key={format} value={format}>
              {labels[format]}
            </option>
          ))}
        </Select>
      </Field>
    </FormDialog>
  );
}

/** The menu that downloads a map, and the notice of what the last download could not hold. */
export function useMapMenu(routes: MapRoutes, id: string) {
  const [warnings, setWarnings] = useState<string[]>([]);
  async function download(wanted: MapRequest) {
    await saveMap(routes, id, wanted);
    setWarnings((await routes.mapNotes(id, wanted)).warnings);
  }
  const save = useAction(download);
  const chooseHost = useAction(async () => {
    const { hosts } = await routes.mapNotes(id);
    openDialog((close) => <HostDialog hosts={hosts} onSave={download} onClose={close} />);
  });
  const menu = (
    <Menu trigger={<Button icon={Download}>Download the map</Button>}>
      {mapFormats.map((format) => (
        <MenuItem key={format} onSelect={() => save.run({ format })}>
          {labels[format]}
        </MenuItem>
      ))}
      <MenuItem onSelect={() => chooseHost.run()}>For another host…</MenuItem>
    </Menu>
  );
  const notice = warnings.length > 0 && (
    <Notice tone="warning" title="Before you use this map">
      <ul className="flex flex-col gap-1 wrap-anywhere">
        {warnings.map((warning) => (
          <li key={warning}>{warning}</li>
        ))}
      </ul>
    </Notice>
  );
  return { menu, notice };
}
