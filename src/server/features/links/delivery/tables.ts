export interface VariantRow {
  revision_id: string;
  /** The resolved parameters, so that two spellings of one transform share a variant. */
  key: string;
  file_id: string;
  workspace_id: string;
  blob_id: string;
  byte_size: number;
  mime: string;
  last_used_at: number;
}

export interface PresetRow {
  workspace_id: string;
  name: string;
  /** JSON: checked image parameters under their short names. */
  params: string;
  created_at: number;
  updated_at: number;
}

declare module '../../../platform/db/types.js' {
  interface Tables {
    variants: VariantRow;
    transform_presets: PresetRow;
  }
}
