import { useState } from 'react';
import type { PublicReplacementRequest } from '../../contract/replacement-requests.js';
import { client, refresh, useApi } from '../lib/anonymous.js';
import { Button, CardPage, formatDateTime, messageOf, Notice } from '../ui/index.js';
import { FileChoice } from './file-choice.js';
import { LinkPage, Message } from './link-page.js';
import { linkToken, putFile, sizeProblem } from './send-file.js';
import { isSameKind } from './type-rules.js';
import { useLeaveWarning } from './use-leave-warning.js';

function Upload({ request }: { request: PublicReplacementRequest }) {
  const { assetName, filename, byteSize, submittedAt, status, maxBytes } = request;
  const [file, setFile] = useState<File>();
  const [progress, setProgress] = useState<number>();
  const [problem, setProblem] = useState<string>();
  /** What the request showed when the chosen file was handed in. */
  const [before, setBefore] = useState<{ submittedAt: string | null }>();
  const busy = progress !== undefined;
  useLeaveWarning(busy);

  function choose(chosen: File | undefined) {
    const refusal = chosen && sizeProblem(chosen, maxBytes);
    setProblem(refusal);
    setFile(refusal ? undefined : chosen);
    setBefore(undefined);
  }

  // The answer may have been lost although the file arrived, which then shows when the request is next read.
  if (!busy && before && before.submittedAt !== submittedAt && file?.size === byteSize) choose(undefined);

  async function send(chosen: File) {
    const { startUpload, submit } = client.replacementRequests;
    setProblem(undefined);
    setProgress(0);
    try {
      const contentType = chosen.type || undefined;
      const { uploadUrl, tempKey } = await startUpload(linkToken, { size: chosen.size, contentType });
      await putFile(uploadUrl, chosen, setProgress);
      setBefore({ submittedAt });
      await submit(linkToken, { tempKey, filename: chosen.name });
      setFile(undefined);
    } catch (error) {
      setProblem(messageOf(error));
    }
    await refresh();
    setProgress(undefined);
  }

  const isFirst = status === 'pending';
  const hint = isFirst ? 'Nothing is published until it has been reviewed.' : 'It takes the place of the one you sent.';
  return (
    <>
      <div role="status" className="empty:hidden">
        {!isFirst && (file || problem) && <Notice>{filename}, which you sent earlier, awaits review.</Notice>}
        {!isFirst && !file && !problem && (
          <Notice tone="success" title={`${filename} was received`}>
            Until it is reviewed, you can send another.
          </Notice>
        )}
      </div>
      <FileChoice file={file} progress={progress} disabled={busy} hint={hint} onChange={choose} />
      {file && !isSameKind(file.name, assetName) && (
        <Notice tone="warning">This is another kind of file than {assetName}. Check that it is the right one.</Notice>
      )}
      {problem && !busy && <Notice tone="danger">{problem}</Notice>}
      {file && (
        <Button variant="primary" size="lg" busy={busy} onClick={() => send(file)}>
          Send for review
        </Button>
      )}
    </>
  );
}

function outcomeOf({ publication }: PublicReplacementRequest): string {
  if (!publication) return '';
  const when = formatDateTime(publication.publishAt);
  return {
    waiting: `It will be published on ${when}.`,
    published: `It was published on ${when}.`,
    rolled_back: 'It was published, and an earlier version has since taken its place.',
    cancelled: 'Its publication was then called off.',
  }[publication.state];
}

function Request({ request }: { request: PublicReplacementRequest }) {
  const { assetName, workspaceName, recipientName, filename, publication } = request;
  if (!request.canUpload) {
    const title = publication?.state === 'cancelled' ? 'Your file was not published' : 'Your file was approved';
    return <CardPage title={title} description={`${workspaceName} accepted ${filename}. ${outcomeOf(request)}`} />;
  }
  return (
    <CardPage
      title={`Send a new version of ${assetName}`}
      description={`${workspaceName} asks ${recipientName ?? 'you'} for this file. No account is needed.`}
      footer={`This link works until ${formatDateTime(request.expiresAt)}.`}
    >
      <Message text={request.note} />
      <Upload request={request} />
    </CardPage>
  );
}

export default function ReplacePage() {
  const query = useApi('GET /api/replacement-requests/{token}', { params: { token: linkToken } });
  return <LinkPage query={query}>{(request) => <Request request={request} />}</LinkPage>;
}
