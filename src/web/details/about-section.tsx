import { Pencil } from 'lucide-react';
import { type FileTabProps, useCan } from '../app/index.js';
import { Button, Facts, openDialog, Section } from '../ui/index.js';
import { AboutDialog } from './about-dialog.js';
import { TagLinks } from './tag-links.js';

export function AboutSection({ file }: FileTabProps) {
  const { alt, description, tags } = file;
  const fields = Object.entries(file.fields).map(([name, value]) => [name, String(value)]);
  const facts = { 'Alt text': alt, Description: description, Tags: tags.length > 0 && <TagLinks tags={tags} /> };
  const hasFacts = Object.values(facts).some(Boolean);
  const edit = useCan()('assets:write') && (
    <Button size="sm" icon={Pencil} onClick={() => openDialog((close) => <AboutDialog file={file} onClose={close} />)}>
      Describe
    </Button>
  );
  return (
    <Section title="About" description={!hasFacts && fields.length === 0 && 'No alt text or tags yet.'} actions={edit}>
      {hasFacts && <Facts facts={facts} />}
      {fields.length > 0 && <Facts facts={Object.fromEntries(fields)} />}
    </Section>
  );
}
