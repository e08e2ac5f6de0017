import { BookmarkPlus, Crop, Play } from 'lucide-react';
import { useState } from 'react';
import type { FocalPoint } from '../../../contract/delivery.js';
import {
  type FileTabProps,
  linkTo,
  mutate,
  needsThumbnail,
  useAction,
  useApi,
  useCan,
  usePreviewUrl,
} from '../../app/index.js';
import {
  Button,
  cx,
  EmptyState,
  Form,
  formatBytes,
  Loaded,
  openDialog,
  previewFrame,
  Section,
} from '../../ui/index.js';
import { FocalPicker } from './focal-picker.js';
import { crops, firstRecipe, parametersOf } from './recipe.js';
import { RecipeControls } from './recipe-controls.js';
import { SavePresetDialog } from './save-preset-dialog.js';
import { useRendering } from './use-rendering.js';
import { VariantLinks } from './variant-links.js';

const centre = { x: 0.5, y: 0.5 };

export default function TransformTab({ file }: FileTabProps) {
  const assetId = file.objectAssetId;
  const can = useCan();
  const canWrite = can('assets:write');
  const presets = useApi('GET /api/platform/transform-presets').data?.items ?? [];
  const [recipe, setRecipe] = useState(() => firstRecipe(file.contentType));
  const [unsaved, setUnsaved] = useState<FocalPoint>();
  const source = usePreviewUrl(
    { assetId, stamp: file.assetVersionId },
    { thumbnail: needsThumbnail(file.contentType) || !file.contentType.startsWith('image/') },
  );
  const parameters = parametersOf(recipe, unsaved);
  const { rendering, render, isStale } = useRendering(file, linkTo(assetId, parameters));

  const params = { asset_id: assetId };
  const save = useAction(async (body: FocalPoint | undefined) => {
    if (body) await mutate('PUT /api/platform/assets/{asset_id}/focal-point', { params, body });
    else await mutate('DELETE /api/platform/assets/{asset_id}/focal-point', { params });
    setUnsaved(undefined);
  }, 'Focal point saved. Every crop of this file follows it.');

  const saveAsPreset = () =>
    openDialog((close) => (
      <SavePresetDialog
        parameters={parameters}
        onSaved={(preset) => setRecipe({ ...recipe, preset })}
        onClose={close}
      />
    ));
  const buttons = (busy: boolean) => (
    <div className="flex flex-wrap gap-2">
      <Button type="submit" variant="primary" icon={Play} busy={busy} className="flex-1">
        Render
      </Button>
      {can('workspace:admin') && !recipe.preset && (
        <Button icon={BookmarkPlus} onClick={saveAsPreset}>
          Save as preset
        </Button>
      )}
    </div>
  );
  const saving =
    rendering && rendering.size < file.size && `${Math.floor(100 - (100 * rendering.size) / file.size)}% smaller`;

  return (
    <div className="grid items-start gap-x-8 gap-y-6 md:grid-cols-[20rem_minmax(0,1fr)]">
      <Form onSubmit={render} footer={buttons}>
        <RecipeControls {...{ file, presets, recipe }} onChange={setRecipe} />
      </Form>
      <div className="grid min-w-0 gap-x-4 gap-y-6 xl:grid-cols-2">
        <Section title="Focal point" description="Click what crops should keep.">
          <div className={previewFrame('h-73')}>
            <Loaded query={source}>
              {({ url }) => (
                <FocalPicker
                  url={url}
                  point={unsaved ?? file.focalPoint ?? centre}
                  cropRatio={crops(recipe) && !recipe.focus ? Number(recipe.w) / Number(recipe.h) : undefined}
                  onChange={setUnsaved}
                />
              )}
            </Loaded>
          </div>
          {canWrite && (
            <div className="flex gap-2">
              <Button size="sm" disabled={!unsaved || save.busy} onClick={() => save.run(unsaved)}>
                Save focal point
              </Button>
              <Button
                size="sm"
                variant="ghost"
                disabled={!(file.focalPoint || unsaved) || save.busy}
                onClick={() => (file.focalPoint ? save.run(undefined) : setUnsaved(undefined))}
              >
                Back to the centre
              </Button>
            </div>
          )}
        </Section>
        <Section
          title="Result"
          description={
            rendering && !isStale
              ? [
                  `${rendering.width} × ${rendering.height}`,
                  rendering.type.slice(6).toUpperCase(),
                  formatBytes(rendering.size),
                  saving,
                ]
                  .filter(Boolean)
                  .join(' · ')
              : 'Render to see these settings.'
          }
        >
          <div className={previewFrame('h-73')}>
            {rendering ? (
              <img
                src={rendering.objectUrl}
                alt="The rendered variant"
                className={cx('checkerboard max-h-full max-w-full', isStale && 'opacity-40')}
              />
            ) : (
              <EmptyState icon={Crop} title="Nothing rendered yet">
                The original is never changed.
              </EmptyState>
            )}
          </div>
        </Section>
        <VariantLinks
          {...{ file, parameters }}
          presetWidths={presets.find(({ name }) => name === recipe.preset)?.params.widths}
        />
      </div>
    </div>
  );
}
