// Which names mark a value as a secret. Hiding too much costs a little replay; hiding too little is a leak.
import type { ActionDocument } from '../../guard/policy-shape.ts';
import { checkedSubschemas, type PlacedSchema } from '../../rules/schema-keywords.ts';

const ANYWHERE =
  /passw(or)?d|passphrase|passcode|secret|token|credential|(api|private|access|ssh|signing)key|pincode|(card|cc)(num|no$)|(credit|debit)card|(security|verification|recovery|auth|2fa|mfa)code|mnemonic|seedphrase/;
const WHOLE_WORD = /^(key|pin|pwd|pass|pan|cvv|cvc|otp|totp|ssn|jwt|bearer|authorization|cookie)s?$/;

export function isNamedLikeSecret(name: string): boolean {
  const words = name
    .replace(/([a-z])([A-Z])|([A-Z])([A-Z][a-z]{2})/g, '$1$3 $2$4')
    .toLowerCase()
    .split(/[^a-z]+/);
  return ANYWHERE.test(name.toLowerCase().replace(/[^a-z0-9]/g, '')) || words.some((word) => WHOLE_WORD.test(word));
}

/** Stands for every argument, when a mark is on no property in particular. */
export const EVERY_NAME = '*';

/** The names under `secrets`, and the properties that the schema marks `secret`, `writeOnly` or `format: password`. */
export function markedSecret({ secrets = [], args }: ActionDocument): Set<string> {
  const names = new Set(secrets.map((name) => name.split('.').at(-1) as string));
  const subschemas = checkedSubschemas(args, []);
  const marked = new Set(subschemas.filter(([node]) => node.secret || node.writeOnly || node.format === 'password'));
  // A Set's iteration takes in what is added on the way, so references to references are followed.
  for (const placed of marked) {
    const [, path] = placed;
    const property = path.lastIndexOf('properties', -2);
    if (property !== -1) names.add(String(path[property + 1]));
    else if (path[0] !== '$defs' && path[0] !== 'definitions') names.add(EVERY_NAME);
    else for (const referrer of subschemas.filter((other) => refersTo(other, placed))) marked.add(referrer);
  }
  return names;
}

function refersTo([node]: PlacedSchema, [, path]: PlacedSchema): boolean {
  return typeof node.$ref === 'string' && node.$ref.endsWith(`/${path[0]}/${path[1]}`);
}
