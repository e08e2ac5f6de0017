import { useNavigate, useParams } from 'react-router';
import { Page, PageHeader, Tabs } from '../ui/index.js';
import { Activity } from './activity.js';
import { Storage } from './storage.js';
import { Traffic } from './traffic.js';

const tabs = [
  { value: 'traffic', label: 'Traffic', View: Traffic },
  { value: 'storage', label: 'Storage', View: Storage },
  { value: 'activity', label: 'Activity', View: Activity },
] as const;

export default function AnalyticsScreen() {
  const asked = useParams()['*'];
  const navigate = useNavigate();
  const { value, View } = tabs.find((tab) => tab.value === asked) ?? tabs[0];
  return (
    <Page>
      <PageHeader title="Analytics" description="What is fetched, what is stored, and what was done." />
      <Tabs label="Reports" value={value} options={tabs} onChange={(next) => navigate(`/analytics/${next}`)}>
        <div className="flex flex-col gap-7">
          <View />
        </div>
      </Tabs>
    </Page>
  );
}
