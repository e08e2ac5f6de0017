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
    transform_presets: PresetRow;
  }
}
