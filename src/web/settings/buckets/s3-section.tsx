import type { Bucket } from '../../../contract/buckets.js';
import type { KeyPattern, S3BucketView } from '../../../contract/s3-buckets.js';
import { mutate, useApi } from '../../app/index.js';
import {
  Button,
  Card,
  confirm,
  Field,
  FormDialog,
  Input,
  Loaded,
  Notice,
  openDialog,
  Section,
} from '../../ui/index.js';
import { ActionRow, NameCell } from '../parts.js';
import { describeRule } from './describe-rule.js';

interface Props {
  bucket: Bucket;
  readOnly: boolean;
}

const describePattern = ({ text, isPrefix }: KeyPattern): string =>
  isPrefix ? (text === '' ? 'every file' : `everything that begins with “${text}”`) : `“${text}”`;

function OpenAccess({ bucket, readOnly, view }: Props & { view: S3BucketView }) {
  const { read, list, keysWithAcl, hasMoreKeys } = view.publicAccess;
  const rights = [
    ...read.map((pattern) => `Read ${describePattern(pattern)}`),
    ...list.map(({ text }) => (text === '' ? 'List the files' : `List the files that begin with “${text}”`)),
    ...keysWithAcl.map((key) => `Read “${key}”`),
    ...(hasMoreKeys ? ['Read more files that were uploaded as public'] : []),
  ];
  if (rights.length === 0) return <Notice>Nobody can read this bucket through S3 without a key.</Notice>;
  const close = () =>
    confirm({
      danger: true,
      title: `Close “${bucket.name}” on S3?`,
      description:
        'Sites and apps that show its files by their S3 address stop working. Holdfast links stay as they are.',
      confirmLabel: 'Close it',
      onConfirm: () => mutate('POST /api/assets/{bucket_id}/s3/close', { params: { bucket_id: bucket.id } }),
    });
  return (
    <Notice tone="warning" title="Open through S3" action={!readOnly && <Button onClick={close}>Close…</Button>}>
      <p>At {view.url}, anyone can do this without a key:</p>
      <ul className="my-1 list-disc pl-5">
        {[...new Set(rights)].map((right) => (
          <li key={right}>{right}</li>
        ))}
      </ul>
      <p className="text-muted">Only files that are themselves set to private stay closed.</p>
    </Notice>
  );
}

function askForSlug({ id }: Bucket): void {
  openDialog((close) => (
    <FormDialog
      title="Give this bucket a slug"
      submitLabel="Set slug"
      onClose={close}
      onSubmit={({ text }) =>
        mutate('POST /api/assets/{bucket_id}/slug', { params: { bucket_id: id }, body: { slug: text('slug') } })
      }
    >
      <Field label="Slug" hint="3 to 63 lowercase letters, digits and hyphens. It cannot be changed afterwards.">
        <Input
          name="slug"
          required
          pattern="[a-z0-9][a-z0-9.\-]{1,61}[a-z0-9]"
          autoCapitalize="none"
          autoComplete="off"
        />
      </Field>
    </FormDialog>
  ));
}

const versioningTexts = {
  off: 'Off',
  enabled: 'On. Every write and delete is kept as a version, whatever the trash and “Revisions to keep” say.',
  suspended: 'Suspended. The versions that exist are kept.',
};

function Configuration({ view }: { view: S3BucketView }) {
  const origins = view.cors.flatMap((rule) => rule.origins);
  const facts = [
    { name: 'Versions', lines: [versioningTexts[view.versioning]] },
    { name: 'Lifecycle rules', lines: view.lifecycle.map(describeRule) },
    { name: 'Pages that may call it', lines: origins.length > 0 ? [[...new Set(origins)].join(', ')] : ['Any'] },
    { name: 'Tags', lines: view.tags.map(({ key, value }) => `${key}: ${value}`) },
  ];
  return (
    <Card className="flex flex-col gap-3">
      {facts.map(
        ({ name, lines }) =>
          lines.length > 0 && (
            <NameCell
              key={name}
              name={name}
              detail={[...new Set(lines)].map((line) => (
                <span key={line} className="block">
                  {line}
                </span>
              ))}
            />
          ),
      )}
    </Card>
  );
}

export function S3Section({ bucket, readOnly }: Props) {
  const query = useApi('GET /api/assets/{bucket_id}/s3', { params: { bucket_id: bucket.id } });
  const giveSlug = !readOnly && bucket.slug === null && (
    <Button onClick={() => askForSlug(bucket)}>Give it a slug…</Button>
  );
  return (
    <Section title="S3" description="What applications and tools have set on this bucket.">
      <Loaded query={query}>
        {(view) => (
          <>
            <OpenAccess {...{ bucket, readOnly, view }} />
            <ActionRow title="Name for S3 tools" action={giveSlug}>
              {view.name}
            </ActionRow>
            <Configuration view={view} />
          </>
        )}
      </Loaded>
    </Section>
  );
}
