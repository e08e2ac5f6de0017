import { parseTimestamp } from '../../contract/time.js';

const units = ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB'];

export function formatBytes(bytes: number): string {
  let power = 0;
  while (bytes / 1024 ** power >= 1023.5 && power < units.length - 1) power++;
  const value = bytes / 1024 ** power;
  return `${Number(value.toFixed(value < 100 ? 1 : 0))} ${units[power]}`;
}

const numbers = new Intl.NumberFormat();
export const formatNumber = (value: number): string => numbers.format(value);

/** "1 file", "2,000 files". */
export const plural = (count: number, one: string, many = `${one}s`): string =>
  `${formatNumber(count)} ${count === 1 ? one : many}`;

/** A wait in its largest unit, rounded up so that it is over by then. */
export function formatWait(seconds: number): string {
  if (seconds < 60) return plural(seconds, 'second');
  const minutes = Math.ceil(seconds / 60);
  if (minutes < 120 && minutes !== 60) return plural(minutes, 'minute');
  const hours = Math.ceil(minutes / 60);
  return hours < 48 ? plural(hours, 'hour') : plural(Math.ceil(hours / 24), 'day');
}

const dates = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });
const dateTimes = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
const relative = new Intl.RelativeTimeFormat('en');

/** These take the API's timestamps, and show them in the reader's time zone. */
export const formatDate = (timestamp: string): string => dates.format(parseTimestamp(timestamp));
export const formatDateTime = (timestamp: string): string => dateTimes.format(parseTimestamp(timestamp));

export function formatRelative(timestamp: string): string {
  const minutes = (parseTimestamp(timestamp) - Date.now()) / 60_000;
  const distance = Math.abs(minutes);
  if (distance < 0.75) return 'just now';
  if (distance < 59.5) return relative.format(Math.round(minutes), 'minute');
  if (distance < 23.5 * 60) return relative.format(Math.round(minutes / 60), 'hour');
  return distance < 7.5 * 1440 ? relative.format(Math.round(minutes / 1440), 'day') : formatDate(timestamp);
}

/** "5 minutes ago", with the exact time on hover. */
export function Time({ value, exact }: { value: string; exact?: boolean }) {
  return (
    <time
      dateTime={new Date(parseTimestamp(value)).toISOString()}
      title={formatDateTime(value)}
      className={exact ? undefined : 'whitespace-nowrap'}
    >
      {exact ? formatDateTime(value) : formatRelative(value)}
    </time>
  );
}
