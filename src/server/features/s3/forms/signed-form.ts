import { createHmac } from 'node:crypto';
import { equalInConstantTime } from '../../../platform/crypto/tokens.js';
import { authenticateWith } from '../auth/authenticate.js';
import { parseCredential, signingAlgorithm } from '../auth/parse-signature.js';
import { deriveSigningKey, unsignedBody } from '../auth/signature.js';
import { signV2 } from '../auth/signature-v2.js';
import type { Call, Visit } from '../call.js';
import { invalidArgument, refuse } from '../protocol/errors.js';
import { S3Request } from '../protocol/request.js';
import { asHeaderBytes } from '../protocol/uri.js';
import { enforcePolicy, type SizeRange } from './form-policy.js';
import { type Form, readForm } from './read-form.js';

export type FormUpload = Form & { sizes: SizeRange };

/** A form as the PUT that it stands for. Its fields replace the request's headers and query, which nothing signs. */
class FormRequest extends S3Request {
  override readonly key: string;

  constructor(
    { incoming, response, addressing }: S3Request,
    private readonly fields: Map<string, string>,
  ) {
    super(incoming, response, addressing);
    this.key = fields.get('key') ?? '';
    this.query.clear();
    this.amz.clear();
    for (const [field, value] of fields) {
      const name = field === 'acl' ? 'x-amz-acl' : field;
      if (name.startsWith('x-amz-')) this.amz.set(name, asHeaderBytes(value));
    }
  }

  override header(name: string): string | undefined {
    const value = this.fields.get(name);
    return this.amz.get(name) ?? (value && asHeaderBytes(value));
  }
}

const required = (fields: Map<string, string>, name: string): string =>
  fields.get(name.toLowerCase()) || invalidArgument(name, '', 'must be among the fields, before the file');

/** Who claims to have signed the policy, with what signature, and how their secret would sign it. */
function readSignature(fields: Map<string, string>) {
  const policy = required(fields, 'policy');
  if (fields.has('awsaccesskeyid') || fields.has('signature')) {
    const sign = (secret: string) => signV2(secret, policy);
    return { accessKeyId: required(fields, 'AWSAccessKeyId'), signature: required(fields, 'signature'), sign };
  }
  const algorithm = required(fields, 'X-Amz-Algorithm');
  if (algorithm !== signingAlgorithm) invalidArgument('X-Amz-Algorithm', algorithm, `must be ${signingAlgorithm}`);
  const credential = required(fields, 'X-Amz-Credential');
  const { accessKeyId, scope } = parseCredential(credential, required(fields, 'X-Amz-Date'), 'InvalidArgument');
  const sign = (secret: string) => createHmac('sha256', deriveSigningKey(secret, scope)).update(policy).digest('hex');
  return { accessKeyId, signature: required(fields, 'X-Amz-Signature'), sign };
}

/** Reads a form's fields, and checks its signature and its policy. No byte of the file is stored before that. */
export async function readSignedForm({ services, request }: Visit): Promise<{ call: Call; upload: FormUpload }> {
  const form = await readForm(request);
  const { fields, filename } = form;
  if (!['policy', 'awsaccesskeyid', 'x-amz-credential'].some((name) => fields.has(name))) {
    refuse('AccessDenied', 'The form is not signed');
  }
  const { accessKeyId, signature, sign } = readSignature(fields);
  // biome-ignore lint/suspicious/noTemplateCurlyInString: this is Amazon's placeholder
  for (const [name, value] of fields) fields.set(name, value.split('${filename}').join(filename));
  required(fields, 'key');

  const call = await authenticateWith(services, new FormRequest(request, fields), accessKeyId, (sealed) =>
    equalInConstantTime(sign(services.secrets.decrypt(sealed)), signature)
      ? unsignedBody
      : refuse('SignatureDoesNotMatch'),
  );
  return { call, upload: { ...form, sizes: enforcePolicy(fields, request.bucketName, services.clock.now()) } };
}
