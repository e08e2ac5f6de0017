import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatBytes, IconButton, Progress, Select } from '../ui/index.js';
import { FileRow, Warnings } from './file-row.js';
import { type Capabilities, type ConversionQueue, choicesFor, type Item } from './queue.js';

const activities: Partial<Record<Item['state'], string>> = {
  waiting: 'Waiting',
  uploading: 'Uploading',
  converting: 'Converting',
};

interface ItemRowProps {
  item: Item;
  queue: ConversionQueue;
  offer: Capabilities;
  /** What can be done with the result. */
  children: ReactNode;
}

export function ItemRow({ item, queue, offer, children }: ItemRowProps) {
  const { source, state, job } = item;
  const { outputs, refusal } = choicesFor(offer, source);
  const activity = activities[state];
  const result = state === 'complete' ? job : undefined;
  const problem = refusal ?? item.problem;
  const size = result
    ? `${formatBytes(result.outputBytes ?? 0)}, from ${formatBytes(source.size)} of ${result.inputFormat.toUpperCase()}`
    : formatBytes(source.size);
  const detail = (
    <>
      {problem ? (
        <p role="alert" className="text-danger">
          {problem}
        </p>
      ) : (
        <p role="status">{activity ? `${activity}…` : size}</p>
      )}
      {result && <Warnings job={result} />}
      {activity && <Progress label={`${activity} ${source.name}`} value={item.progress} />}
    </>
  );
  return (
    <FileRow
      name={result?.outputName ?? source.name}
      contentType={result?.outputMime ?? ('type' in source ? source.type : '')}
      detail={detail}
    >
      {result && children}
      {!result && !refusal && (
        <Select
          aria-label={`Convert ${source.name} to`}
          className="w-28"
          disabled={Boolean(activity)}
          value={item.to ?? outputs[0]}
          onChange={({ target }) => queue.change(item.key, { to: target.value })}
        >
          {outputs.map((format) => (
            <option key={format} value={format}>
              to {format.toUpperCase()}
            </option>
          ))}
        </Select>
      )}
      <IconButton
        icon={X}
        label={`${activity ? 'Cancel' : 'Remove'} ${source.name}`}
        onClick={() => queue.remove(item)}
      />
    </FileRow>
  );
}
