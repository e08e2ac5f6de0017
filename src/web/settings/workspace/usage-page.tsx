import { Link } from 'react-router';
import type { Usage } from '../../../contract/plans.js';
import { planNames, useApi, useCan } from '../../app/index.js';
import {
  buttonClass,
  Card,
  Facts,
  formatBytes,
  formatDate,
  formatNumber,
  Loaded,
  Notice,
  Progress,
  Section,
} from '../../ui/index.js';
import { unlimited } from '../contract-values.js';
import { ActionRow } from '../parts.js';

const meters = [
  ['storageBytes', 'Storage', formatBytes, 'uploads in progress'],
  ['deliveryBytes', 'Delivery', formatBytes],
  ['apiRequests', 'API requests', formatNumber],
  ['expensiveOperations', 'Expensive operations', formatNumber],
  ['seats', 'Seats', formatNumber, 'invitations'],
  ['apiKeys', 'API keys', formatNumber],
] as const;

const figureNames = {
  webhookEndpoints: 'Webhooks',
  webhookDeliveriesPerMonth: 'Webhook deliveries a month',
  collections: 'Collections',
  requestForms: 'Request forms',
  widgets: 'Upload widgets',
  conversionUnitsPerMonth: 'Conversion units a month',
  readRequestsPerMinute: 'API reads a minute',
  writeRequestsPerMinute: 'API writes a minute',
  sso: 'Single sign-on',
  branding: 'Your own branding',
};

function describeFigure(figure: Usage['figures'][string] | undefined): string {
  if (typeof figure === 'number') return figure >= unlimited ? 'No limit' : formatNumber(figure);
  return figure ? 'Included' : 'Not included';
}

function Meter({ usage, meter: [name, label, format, holder] }: { usage: Usage; meter: (typeof meters)[number] }) {
  const { used, reserved, limit, resetAt } = usage[name];
  const share = limit === 0 ? 1 : (used + reserved) / limit;
  const notes = [
    holder && reserved > 0 && `${format(reserved)} more held by ${holder}`,
    resetAt && `Resets ${formatDate(resetAt)}`,
  ];
  return (
    <Card className="flex flex-col gap-2">
      <p className="text-xs font-medium text-muted">{label}</p>
      <p className="text-muted tabular-nums">
        <span className="text-xl font-semibold text-ink">{format(used)}</span>{' '}
        {limit >= unlimited ? 'with no limit' : `of ${format(limit)}`}
      </p>
      {limit < unlimited && (
        <Progress
          label={`${label} used`}
          value={share}
          tone={share >= 1 ? 'danger' : share >= 0.8 ? 'warning' : 'accent'}
        />
      )}
      <p className="text-xs text-muted empty:hidden">{notes.filter(Boolean).join(' · ')}</p>
    </Card>
  );
}

export default function UsagePage() {
  const change = useCan()('operator') && (
    <Link to="/settings/admin" className={buttonClass()}>
      Change plan
    </Link>
  );
  return (
    <Loaded query={useApi('GET /api/workspaces/current/usage')}>
      {(usage) => (
        <>
          {usage.plan !== usage.effectivePlan && (
            <Notice tone="warning" title="This workspace’s plan is not active">
              The limits of {planNames[usage.effectivePlan]} hold until the operator renews it.
            </Notice>
          )}
          <ActionRow title={planNames[usage.effectivePlan]} action={change}>
            This period runs from {formatDate(usage.periodStart)} to {formatDate(usage.periodEnd)}. The operator of this
            server sets the plan.
          </ActionRow>
          <Section
            title="Allowances"
            actions={
              <Link to="/analytics/storage" className="link">
                See what takes up storage
              </Link>
            }
          >
            <div className="grid gap-3 sm:grid-cols-2">
              {meters.map((meter) => (
                <Meter key={meter[0]} usage={usage} meter={meter} />
              ))}
            </div>
          </Section>
          <Section title="Other limits">
            <Card>
              <Facts
                facts={{
                  'Largest upload': formatBytes(usage.maxUploadBytes),
                  ...Object.fromEntries(
                    Object.entries(figureNames).map(([name, label]) => [label, describeFigure(usage.figures[name])]),
                  ),
                }}
              />
            </Card>
          </Section>
        </>
      )}
    </Loaded>
  );
}
