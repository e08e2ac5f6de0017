import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import type { NewConversion } from '../../contract/conversions.js';
import type { Client } from '../../sdk/index.js';
import { useAction } from '../lib/queries.js';
import { Button, DropZone, Form, type FormValues, formatBytes, plural } from '../ui/index.js';
import { download } from './download.js';
import { FileRows } from './file-row.js';
import { ItemRow } from './item-row.js';
import { OptionsFields, optionsIn } from './options-fields.js';
import { type Capabilities, type ConversionQueue, choicesFor } from './queue.js';

const maxArchived = 25;

export function DownloadButton({
  client,
  jobs,
  children,
}: {
  client: Client;
  jobs: NewConversion[];
  children: string;
}) {
  const { run, busy } = useAction(() => download(client, jobs));
  return (
    <Button icon={Download} busy={busy} onClick={() => run()}>
      {children}
    </Button>
  );
}

interface ConverterProps {
  client: Client;
  queue: ConversionQueue;
  offer: Capabilities;
  /** More to do with a result than download it. */
  actionsFor?(job: NewConversion): ReactNode;
}

export function Converter({ client, queue, offer, actionsFor }: ConverterProps) {
  const items = queue.items.use();
  const due = items.flatMap((item) => {
    const to = item.to ?? choicesFor(offer, item.source).outputs[0];
    return to && (item.state === 'ready' || item.state === 'failed') ? [{ item, to }] : [];
  });
  const results = items.flatMap(({ state, job }) => (state === 'complete' && job ? [job] : []));
  const { maxBytes, videoMaxBytes } = offer.limits;
  const hasVideo = videoMaxBytes < maxBytes && offer.groups.some(({ id }) => id === 'video');

  function startAll(values: FormValues) {
    for (const { item, to } of due) queue.start(client, item, to, optionsIn(values));
  }

  const footer = () => (
    <div className="flex flex-wrap justify-end gap-2 empty:hidden">
      {results.length > 1 && (
        <DownloadButton client={client} jobs={results.slice(-maxArchived)}>
          {results.length > maxArchived ? `Download the last ${maxArchived} as ZIP` : 'Download all as ZIP'}
        </DownloadButton>
      )}
      {due.length > 0 && (
        <Button type="submit" variant="primary">
          Convert {plural(due.length, 'file')}
        </Button>
      )}
    </div>
  );

  return (
    <>
      <DropZone
        multiple
        label="Drop files here, or choose them"
        hint={`Up to ${formatBytes(maxBytes)} each${hasVideo ? `, or ${formatBytes(videoMaxBytes)} for a video` : ''}`}
        onFiles={queue.add}
      />
      {items.length > 0 && (
        <Form onSubmit={startAll} footer={footer}>
          <FileRows label="Files to convert">
            {items.map((item) => (
              <ItemRow key={item.key} {...{ item, queue, offer }}>
                {item.job && actionsFor?.(item.job)}
                <DownloadButton client={client} jobs={item.job ? [item.job] : []}>
                  Download
                </DownloadButton>
              </ItemRow>
            ))}
          </FileRows>
          {due.length > 0 && <OptionsFields initial={due.find(({ item }) => item.options)?.item.options} />}
        </Form>
      )}
    </>
  );
}

export function FormatList({ groups }: Pick<Capabilities, 'groups'>) {
  const formatList = (formats: string[]) => formats.join(', ').toUpperCase();
  return (
    <dl className="grid gap-x-6 text-xs sm:grid-cols-[auto_minmax(0,1fr)] sm:gap-y-2">
      {groups.map(({ id, label, inputs, outputs }) => (
        <div key={id} className="contents">
          <dt className="font-medium">{label}</dt>
          <dd className="text-muted max-sm:mb-2">
            {formatList(inputs)}
            {formatList(inputs) !== formatList(outputs) && (
              <>
                <span className="text-ink"> to </span>
                {formatList(outputs)}
              </>
            )}
          </dd>
        </div>
      ))}
    </dl>
  );
}
