import { fileMistake } from '../../input/error.ts';
import { plural } from '../../input/wording.ts';
import { headline, readWorkpaper, type Verification, verify } from '../../verifier/verify.ts';
import type { Finding } from '../../workpaper/integrity.ts';
import { readPublicKey } from '../../workpaper/keys.ts';
import { defineCommand } from '../command.ts';
import { readSource } from '../files.ts';
import { diskShelf } from '../shelf.ts';
import { columns, printJson, printLines } from '../terminal.ts';

export default defineCommand({
  operands: ['WORKPAPER'],
  options: {
    trust: { value: 'KEY.pub', multiple: true, help: 'Require a signature by this public key (or by one of several)' },
    recording: { value: 'FILE', multiple: true, help: 'A recording of Jev to hold claimed answers against' },
    transcript: { value: 'FILE', multiple: true, help: 'Check that the steps follow from this transcript' },
    json: { help: 'Print { "intact", "reproduced", "signer", "findings" }' },
  },
  notes: [
    'Exits 0 when it is intact and reproduced (and, with --trust, trusted), 1 when not, and 2 for no workpaper.',
    '',
    'Example: safestate verify transfer.workpaper.json --trust team.key.pub',
  ],
  async run([file], options) {
    const trust = await Promise.all(options.trust.map((path) => readPublicKey(readSource(path))));
    const paper = await readWorkpaper(readSource(file));
    const transcripts = options.transcript.map(readSource);
    if (transcripts.length > 0 && paper.kind !== 'transcript')
      throw fileMistake(file, 'is not the workpaper of a transcript, so --transcript does not apply');
    const result = await verify(paper, {
      trust,
      transcripts,
      recordings: diskShelf('.', options.recording).recordings,
    });
    if (trust.length > 0 && result.signer !== 'trusted') {
      result.findings.push({ check: 'signer', message: 'No key that was given with --trust vouches for this file.' });
    }
    if (options.json) printJson(forPrograms(result));
    else printLines(report(file, result, paper.entries.length));
    return result.findings.length === 0 ? 0 : 1;
  },
});

/** What did not stand up to a replay is listed; a member with nothing to say is left out. */
function forPrograms({
  intact,
  reproduced,
  signer,
  findings,
  key,
  follows,
  attested = [],
  judgements = [],
}: Verification): object {
  const claimed = judgements.filter(({ source }) => source === 'claimed').map(({ entry }) => entry);
  const some = <T>(list: T[]) => (list.length > 0 ? list : undefined);
  return { intact, reproduced, signer, findings, key, follows, attested: some(attested), claimed: some(claimed) };
}

function report(file: string, result: Verification, entries: number): string[] {
  const { intact, reproduced, signer, key, findings, attested = [], judgements = [] } = result;
  const signers = {
    trusted: `key ${key}`,
    unknown: `key ${key}, which proves nothing unless you trust it (--trust)`,
    none: 'no signature holds: anyone can build a consistent file',
  };
  const rows = [
    [
      '  intact',
      intact ? 'yes' : 'NO',
      `the digests, the chain of ${plural(entries, 'entry', 'entries')} and the seal`,
    ],
    [
      '  reproduced',
      reproduced ? 'yes' : 'NO',
      'the same decisions from the same inputs; not that the inputs were true',
    ],
    ['  signer', signer, signers[signer]],
    ...(result.follows === undefined
      ? []
      : [['  transcript', result.follows ? 'yes' : 'NO', 'the steps follow from it']]),
  ];
  const sources = [...new Set(judgements.map(({ source }) => source))];
  const counted = sources.map((name) => `${judgements.filter(({ source }) => source === name).length} ${name}`);
  const checks = [...new Set(attested.map(({ check }) => check))];
  return [
    `${file}: ${headline(result)}`,
    '',
    ...columns(rows),
    ...(counted.length > 0 ? ['', `Confidences: ${counted.join(', ')}.`] : []),
    ...(checks.length > 0
      ? ['', `Attested, not run again, because they need a hidden value: ${checks.join(', ')}.`]
      : []),
    ...(findings.length > 0 ? ['', `${plural(findings.length, 'finding')}:`, ...findings.map(findingLine)] : []),
  ];
}

function findingLine({ check, entry, field, message }: Finding): string {
  const place = [entry === undefined ? undefined : `entries[${entry}]`, field].filter(Boolean).join(', ');
  return `  [${check}] ${place}${place && ': '}${message}`;
}
