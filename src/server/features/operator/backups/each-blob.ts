import type { BlobProblem, BlobRef } from '../../../platform/blobs/index.js';

export type OnProgress = (progress: { doneBytes: number; totalBytes: number }) => void;

export interface BlobReport {
  blobs: number;
  bytes: number;
  problems: { id: string; problem: BlobProblem }[];
}

const atOnce = 8;

/** Works on a few blobs at a time. `list` is read twice, first for the total that progress needs. */
export async function eachBlob<Blob extends BlobRef>(
  list: () => AsyncIterable<Blob>,
  work: (blob: Blob) => Promise<BlobProblem | undefined>,
  onProgress: OnProgress,
): Promise<BlobReport> {
  const report: BlobReport = { blobs: 0, bytes: 0, problems: [] };
  let totalBytes = 0;
  for await (const { size } of list()) totalBytes += size;
  // All lanes draw from one generator, so a failure in one ends the others too.
  const blobs = list();
  const lane = async () => {
    for await (const blob of blobs) {
      const problem = await work(blob);
      if (problem) report.problems.push({ id: blob.id, problem });
      report.blobs++;
      report.bytes += blob.size;
      onProgress({ doneBytes: report.bytes, totalBytes: Math.max(totalBytes, report.bytes) });
    }
  };
  const failure = (await Promise.allSettled(Array.from({ length: atOnce }, lane))).find(
    (lane) => lane.status === 'rejected',
  );
  if (failure) throw failure.reason;
  return report;
}
