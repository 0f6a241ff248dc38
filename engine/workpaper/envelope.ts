// DSSE v1, the Dead Simple Signing Envelope, round an in-toto Statement v1.
import * as z from 'zod/mini';
import { jsonObject } from '../input/shape.ts';
import { fromBase64, toBase64 } from './base64.ts';
import { canonical } from './canonical.ts';
import type { PrivateKey, PublicKey } from './keys.ts';

const PAYLOAD_TYPE = 'application/vnd.in-toto+json';
export const STATEMENT_TYPE = 'https://in-toto.io/Statement/v1';

export const envelopeShape = z.strictObject({
  payload: z.string(),
  payloadType: z.string(),
  signatures: z.array(z.strictObject({ keyid: z.string(), sig: z.string() })),
});
export type Envelope = z.infer<typeof envelopeShape>;

const statementShape = z.strictObject({
  _type: z.literal(STATEMENT_TYPE),
  subject: z.array(z.strictObject({ name: z.string(), digest: z.strictObject({ sha256: z.string() }) })),
  predicateType: z.string(),
  predicate: jsonObject,
});
export type Statement = z.infer<typeof statementShape>;

const encoder = new TextEncoder();

/** The bytes that are signed: DSSE's pre-authentication encoding. */
export function preAuthEncoding(payloadType: string, payload: Uint8Array): Uint8Array<ArrayBuffer> {
  const head = encoder.encode(`DSSEv1 ${encoder.encode(payloadType).length} ${payloadType} ${payload.length} `);
  const bytes = new Uint8Array(head.length + payload.length);
  bytes.set(head);
  bytes.set(payload, head.length);
  return bytes;
}

export async function envelop(statement: Statement, key?: PrivateKey): Promise<Envelope> {
  const payload = encoder.encode(canonical(statement));
  const signatures = key
    ? [{ keyid: key.publicKey.id, sig: toBase64(await key.sign(preAuthEncoding(PAYLOAD_TYPE, payload))) }]
    : [];
  return { payload: toBase64(payload), payloadType: PAYLOAD_TYPE, signatures };
}

/** What the envelope says, signed or not. Undefined unless it holds a statement in canonical form. */
export function statementIn({ payload, payloadType }: Envelope): Statement | undefined {
  if (payloadType !== PAYLOAD_TYPE) return undefined;
  try {
    const statement = z.parse(statementShape, JSON.parse(new TextDecoder().decode(fromBase64(payload))));
    return toBase64(encoder.encode(canonical(statement))) === payload ? statement : undefined;
  } catch {
    return undefined;
  }
}

export async function isSignedBy({ payload, payloadType, signatures }: Envelope, key: PublicKey): Promise<boolean> {
  const body = fromBase64(payload);
  const signature = fromBase64(signatures.find(({ keyid }) => keyid === key.id)?.sig ?? '');
  return body !== undefined && signature !== undefined && key.verify(signature, preAuthEncoding(payloadType, body));
}
