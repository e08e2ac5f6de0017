import { type Command, Option } from 'commander';
import type { Client } from '../../sdk/index.js';

export interface HistoryOptions {
  currentOnly?: boolean;
  hideHistory?: boolean;
}

export const withHistoryOptions = (command: Command): Command =>
  command
    .addOption(new Option('--current-only', 'sign a link that opens no earlier revision').conflicts('revision'))
    .option(
      '--hide-history',
      "turn on the bucket's hide_history: no link to any of its files opens an earlier revision",
    );

/** Turns the bucket's setting on if asked to, and resolves with whether it is on. */
export async function applyHideHistory(client: Client, bucketId: string, { hideHistory }: HistoryOptions) {
  if (hideHistory) await client.buckets.updateSettings(bucketId, { hide_history: true });
  return (await client.buckets.get(bucketId)).settings?.hide_history === true;
}

export function describeHistory(isVisible: boolean, isPrivate: boolean): string {
  if (!isVisible) return 'History is hidden: the link opens no other revision.';
  const remedy = isPrivate ? '--current-only prevents that' : '--hide-history prevents that for the whole bucket';
  return `History is visible: whoever has the link can open every revision with ?v=. ${remedy}.`;
}
