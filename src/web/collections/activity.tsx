import { useApi } from '../app/index.js';
import { BarChart, Card, formatNumber, Loaded, Section, Stat } from '../ui/index.js';

const day = 86_400_000;
const dayNames = new Intl.DateTimeFormat(undefined, { day: 'numeric', month: 'short', timeZone: 'UTC' });

/** The API leaves quiet days out. A chart runs to today from the first active day: 14 days at least, 90 at most. */
function calendarOf<Day extends { day: string }>(active: Day[]): { label: string; counts: Day | undefined }[] {
  const byInstant = new Map(active.map((counts) => [Date.parse(counts.day), counts]));
  const last = Math.max(Date.now() - (Date.now() % day), ...byInstant.keys());
  const length = Math.min(90, Math.max(14, (last - Math.min(last, ...byInstant.keys())) / day + 1));
  return Array.from({ length }, (_, index) => last - (length - 1 - index) * day).map((instant) => ({
    label: dayNames.format(instant),
    counts: byInstant.get(instant),
  }));
}

const charts = [
  ['views', 'Views a day'],
  ['downloads', 'Downloads a day'],
] as const;

export function Activity({ collectionId }: { collectionId: string }) {
  const query = useApi('GET /api/collections/{collection_id}/analytics', { params: { collection_id: collectionId } });
  return (
    <Loaded query={query}>
      {({ viewCount, downloadCount, days }) => (
        <div className="grid gap-5 sm:grid-cols-2">
          <Stat label="Views" value={formatNumber(viewCount)} hint="Times that the portal was opened" />
          <Stat label="Downloads" value={formatNumber(downloadCount)} hint="A ZIP counts each of its files" />
          {charts.map(([figure, title]) => (
            <Section key={figure} title={title}>
              <Card>
                <BarChart
                  label={title}
                  bars={calendarOf(days).map(({ label, counts }) => ({ label, value: counts?.[figure] ?? 0 }))}
                />
              </Card>
            </Section>
          ))}
        </div>
      )}
    </Loaded>
  );
}
