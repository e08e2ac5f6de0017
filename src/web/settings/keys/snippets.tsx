import { useState } from 'react';
import type { S3Connection } from '../../../contract/s3-keys.js';
import { pageContext } from '../../app/index.js';
import { CodeBlock, Segmented } from '../../ui/index.js';

export function Snippets({ of }: { of: Record<string, string> }) {
  const tools = Object.keys(of);
  const [tool, setTool] = useState(tools[0] as string);
  return (
    <div className="flex flex-col gap-2">
      <Segmented
        label="Tool"
        value={tool}
        options={tools.map((value) => ({ value, label: value }))}
        onChange={setTool}
      />
      <CodeBlock label={`the snippet for ${tool}`} code={of[tool] as string} />
    </div>
  );
}

export const apiSnippets = (key = 'YOUR_KEY') => ({
  curl: `curl ${pageContext.baseUrl}/api/assets/ \\
  -H 'X-API-Key: ${key}'`,
  'Command line': `export HOLDFAST_BASE_URL=${pageContext.baseUrl}
export HOLDFAST_API_KEY='${key}'
holdfast ls`,
  JavaScript: `import { createClient } from 'holdfast';

const client = createClient({
  baseUrl: '${pageContext.baseUrl}',
  apiKey: '${key}',
});
console.log(await client.buckets.list());`,
});

export const s3Snippets = ({ endpoint, region }: S3Connection, id = 'YOUR_KEY_ID', secret = 'YOUR_SECRET') => ({
  rclone: `rclone config create holdfast s3 provider=Other \\
  endpoint=${endpoint} region=${region} \\
  access_key_id=${id} \\
  secret_access_key='${secret}'
rclone lsd holdfast:`,
  'AWS CLI': `export AWS_ENDPOINT_URL=${endpoint}
export AWS_DEFAULT_REGION=${region}
export AWS_ACCESS_KEY_ID=${id}
export AWS_SECRET_ACCESS_KEY='${secret}'
aws s3 ls`,
  JavaScript: `import { S3Client } from '@aws-sdk/client-s3';

const s3 = new S3Client({
  endpoint: '${endpoint}',
  region: '${region}',
  forcePathStyle: true,
  credentials: {
    accessKeyId: '${id}',
    secretAccessKey: '${secret}',
  },
});`,
  Python: `import boto3
from botocore.config import Config

s3 = boto3.client(
    "s3",
    endpoint_url="${endpoint}",
    region_name="${region}",
    aws_access_key_id="${id}",
    aws_secret_access_key="${secret}",
    config=Config(signature_version="s3v4", s3={"addressing_style": "path"}),
)`,
});
