import { Download } from 'lucide-react';
import { type MapFormat, mapFormats } from '../../contract/site-import-terms.js';
import { client, useAction } from '../app/index.js';
import { Button, Menu, MenuItem } from '../ui/index.js';

const labels: Record<MapFormat, string> = {
  json: 'JSON',
  csv: 'CSV',
  nginx: 'nginx redirects',
  caddy: 'Caddy redirects',
  netlify: 'Netlify redirects',
};

/** The route needs the session's header, so a plain link would not do. */
async function saveMap(scanId: string, format: MapFormat): Promise<void> {
  const response = await client.siteImports.map(scanId, { format });
  const download = /filename="(.*?)"/.exec(response.headers.get('content-disposition') ?? '')?.[1] ?? '';
  // As text, the browser would add `.txt` to Netlify's `_redirects`.
  const href = URL.createObjectURL(new Blob([await response.blob()], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function MapMenu({ scanId }: { scanId: string }) {
  const save = useAction((format: MapFormat) => saveMap(scanId, format));
  return (
    <Menu trigger={<Button icon={Download}>Download the map</Button>}>
      {mapFormats.map((format) => (
        <MenuItem key={format} onSelect={() => save.run(format)}>
          {labels[format]}
        </MenuItem>
      ))}
    </Menu>
  );
}
