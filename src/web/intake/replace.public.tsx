import { useState } from 'react';
import type { PublicReplacementRequest } from '../../contract/replacement-requests.js';
import { client, refresh, useApi } from '../lib/anonymous.js';
import { Button, CardPage, formatDateTime, Notice } from '../ui/index.js';
import { FileChoice } from './file-choice.js';
import { LinkPage, Message } from './link-page.js';
import { explainToSender, linkToken, putFile, sizeProblem } from './send-file.js';

const maxBytes = 2 * 1024 ** 3;

function Upload({ isFirst }: { isFirst: boolean }) {
  const [file, setFile] = useState<File>();
  const [progress, setProgress] = useState<number>();
  const [problem, setProblem] = useState<string>();
  const busy = progress !== undefined;

  function choose(chosen: File | undefined) {
    const refusal = chosen && sizeProblem(chosen, maxBytes);
    setProblem(refusal);
    setFile(refusal ? undefined : chosen);
  }

  async function send(chosen: File) {
    const { startUpload, submit } = client.replacementRequests;
    setProblem(undefined);
    setProgress(0);
    try {
      const contentType = chosen.type || undefined;
      const { uploadUrl, tempKey } = await startUpload(linkToken, { size: chosen.size, contentType });
      await putFile(uploadUrl, chosen, setProgress);
      await submit(linkToken, { tempKey, filename: chosen.name });
      setFile(undefined);
    } catch (error) {
      setProblem(explainToSender(error));
    }
    await refresh();
    setProgress(undefined);
  }

  const hint = isFirst ? 'Nothing is published until it has been reviewed.' : 'It takes the place of the one you sent.';
  return (
    <>
      <FileChoice file={file} progress={progress} disabled={busy} hint={hint} onChange={choose} />
      {problem && <Notice tone="danger">{problem}</Notice>}
      {file && (
        <Button variant="primary" size="lg" busy={busy} onClick={() => send(file)}>
          Send for review
        </Button>
      )}
    </>
  );
}

function Request({ request }: { request: PublicReplacementRequest }) {
  const { assetName, workspaceName, recipientName, filename, status } = request;
  if (!request.canUpload) {
    const when = status === 'scheduled' ? ' It is published at a time that they have set.' : '';
    return <CardPage title="Your file was approved" description={`${workspaceName} accepted ${filename}.${when}`} />;
  }
  return (
    <CardPage
      title={`Send a new version of ${assetName}`}
      description={`${workspaceName} asks ${recipientName ?? 'you'} for this file. No account is needed.`}
      footer={`This link works until ${formatDateTime(request.expiresAt)}.`}
    >
      <Message text={request.note} />
      <div role="status" className="empty:hidden">
        {status === 'submitted' && (
          <Notice tone="success" title={`${filename} was received`}>
            Until it is reviewed, you can send another.
          </Notice>
        )}
      </div>
      <Upload isFirst={status === 'pending'} />
    </CardPage>
  );
}

export default function ReplacePage() {
  const query = useApi('GET /api/replacement-requests/{token}', { params: { token: linkToken } });
  return <LinkPage query={query}>{(request) => <Request request={request} />}</LinkPage>;
}
