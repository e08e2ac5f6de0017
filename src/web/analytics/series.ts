import type { SeriesPoint } from '../../contract/analytics.js';
import { parseTimestamp } from '../../contract/time.js';

export const ranges = [
  { value: '24h', label: '24 hours' },
  { value: '7d', label: '7 days' },
  { value: '30d', label: '30 days' },
] as const;

const pointNames = {
  hour: new Intl.DateTimeFormat(undefined, { weekday: 'short', hour: 'numeric', minute: '2-digit' }),
  // Days are counted in UTC, and would be named after the day before in the Americas.
  day: new Intl.DateTimeFormat(undefined, { day: 'numeric', month: 'short', timeZone: 'UTC' }),
};

export type Metric = 'requests' | 'bandwidthBytes' | 'errors';

export const barsOf = ({ points, interval }: { points: SeriesPoint[]; interval: 'hour' | 'day' }, figure: Metric) =>
  points.map((point) => ({ label: pointNames[interval].format(parseTimestamp(point.at)), value: point[figure] }));
