import type { FileStat } from '../../../contract/files.js';
import { linkTo, useCan } from '../../app/index.js';
import { fileItem } from '../../file-actions/entries.js';
import { openShareDialog } from '../../file-actions/share.js';
import { Button, CodeBlock, CopyField, Field, Notice, Section } from '../../ui/index.js';
import { imageTag } from './image-tag.js';
import type { Parameters } from './recipe.js';

interface VariantLinksProps {
  file: FileStat;
  parameters: Parameters;
  presetWidths: number[] | undefined;
}

/** Offers only links that open. */
export function VariantLinks({ file, parameters, presetWidths }: VariantLinksProps) {
  const canWrite = useCan()('assets:write');
  const item = fileItem(file.bucketId, file);
  if (item.isPrivate) {
    const share = canWrite && <Button onClick={() => openShareDialog(item, undefined, parameters)}>Get a link</Button>;
    return (
      <Notice className="xl:col-span-2" title="This file is private" action={share}>
        A link to this variant opens only if it is signed, or once the file is public.
      </Notice>
    );
  }
  return (
    <>
      <Field label="Link to this variant" className="xl:col-span-2">
        <CopyField label="link to this variant" value={linkTo(item.assetId, parameters)} />
      </Field>
      <div className="min-w-0 xl:col-span-2">
        <Section title="On a web page" description="The browser picks the size that suits its screen.">
          <CodeBlock label="the img element" code={imageTag(file, parameters, presetWidths)} />
        </Section>
      </div>
    </>
  );
}
