import type { Widget, WidgetInput } from '../../contract/widgets.js';
import { bytesOf, limitsOf } from '../intake/limit-fields.js';
import { splitList } from '../intake/type-rules.js';

/** A widget as its form holds it. */
export const draftOf = (widget?: Widget) => ({
  name: widget?.name ?? '',
  origins: widget?.allowedOrigins.join('\n') ?? '',
  mode: widget?.mode ?? 'create',
  destinationBucketId: widget?.destinationBucketId ?? null,
  assetId: widget?.assetId ?? null,
  collectionId: widget?.collectionId ?? null,
  buttonText: widget?.buttonText ?? 'Choose a file',
  theme: widget?.theme ?? 'light',
  allowAutoPublish: widget?.approvalMode === 'auto',
  active: widget?.active ?? true,
  ...limitsOf(widget),
});
export type Draft = ReturnType<typeof draftOf>;

export const inputOf = ({ origins, types, size, ...same }: Draft): WidgetInput => ({
  ...same,
  allowedOrigins: origins,
  acceptedTypes: splitList(types),
  maxBytes: bytesOf({ types, size }),
  approvalMode: same.allowAutoPublish ? 'auto' : 'review',
});
