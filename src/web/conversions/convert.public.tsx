import type { ConversionCatalog } from '../../contract/conversions.js';
import { client, pageContext } from '../lib/anonymous.js';
import { CardPage, Notice, plural, Section } from '../ui/index.js';
import { Converter, FormatList } from './converter.js';
import { createConversionQueue } from './queue.js';

const queue = createConversionQueue();

export default function ConvertPage({ catalog }: { catalog: ConversionCatalog }) {
  const limits = catalog.anonymous;
  const groups = catalog.groups.filter((group) => group.anonymous);
  const signIn = (
    <a href={`${pageContext.baseUrl}/conversions`} className="font-medium text-accent underline">
      Sign in
    </a>
  );
  if (groups.length === 0) {
    return (
      <CardPage title="Convert files">
        <Notice>On this server, converting needs an account. {signIn}</Notice>
      </CardPage>
    );
  }
  return (
    <CardPage
      wide
      title="Convert files"
      description={`${limits.dailyJobs} conversions a day without an account. Files are deleted after ${plural(limits.retentionHours, 'hour')}.`}
      footer={<>{signIn} for larger files, and to keep the results.</>}
    >
      <Converter client={client} queue={queue} offer={{ groups, limits }} />
      <Section title="Formats">
        <FormatList groups={groups} />
      </Section>
    </CardPage>
  );
}
