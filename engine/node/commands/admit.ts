import { join } from 'node:path';
import { admit } from '../../gate/admission.ts';
import { readContract } from '../../gate/contract.ts';
import { admissionEvidence } from '../../gate/record.ts';
import { reportOf } from '../../gate/report.ts';
import { type Authority, ROLES } from '../../gate/trust/authority.ts';
import { readStatement } from '../../gate/trust/statements.ts';
import { mistake } from '../../input/error.ts';
import { quote } from '../../input/wording.ts';
import { readPrivateKey, readPublicKey } from '../../workpaper/keys.ts';
import { sealWorkpaper, workpaperPieces } from '../../workpaper/workpaper.ts';
import { admissionLines } from '../admission-lines.ts';
import { CONTRACT_OPTION, readCandidate } from '../candidate-files.ts';
import { defineCommand } from '../command.ts';
import { readSource, writeJson, writeOutput } from '../files.ts';
import { printJson, printLines } from '../terminal.ts';
import { WORKPAPER_OPTIONS } from '../workpaper-files.ts';

export default defineCommand({
  operands: ['DIR'],
  options: {
    contract: CONTRACT_OPTION,
    baseline: { value: 'DIR', help: 'The files before the change; needed if a port is one of them' },
    trust: {
      value: 'ROLE=KEY.pub',
      multiple: true,
      help: 'Check authority, with this key of a grantor or an observer',
    },
    grant: { value: 'FILE', help: 'From "safestate grant": who makes the change, and what they may do' },
    evidence: { value: 'FILE', help: 'From "safestate observe": an observer\'s signed traces' },
    record: { value: 'FILE', help: 'Write the minimal decision record here' },
    ...WORKPAPER_OPTIONS,
    json: { help: 'Print { "decision", "reasons" } and the rest as JSON' },
  },
  notes: [
    'Exits 0 for ALLOW, 1 for BLOCK, CHALLENGE or LIMIT, and 2 for unusable input.',
    'Without --trust it checks the controls alone, and "safestate deployable" does not accept the record.',
    '',
    'Example: safestate admit service --contract refunds.contract.yaml',
  ],
  async run([folder], options) {
    const { out, record } = options;
    if (options.key && !out && !record) throw mistake([], '--key signs the record, so it needs --out or --record');
    const contract = await readContract(readSource(options.contract));
    const candidate = readCandidate(folder, [out, record]);
    const baseline = options.baseline === undefined ? undefined : readCandidate(options.baseline).files;
    const authority = await readAuthority(options);
    const key = options.key === undefined ? undefined : await readPrivateKey(readSource(options.key));

    const admission = await admit({ candidate, contract, baseline, authority });
    if (out || record) {
      const paper = await sealWorkpaper(admissionEvidence(admission), key);
      if (out) writeOutput(out, workpaperPieces(paper));
      if (record) writeJson(record, paper.seal);
    }
    const report = reportOf(admission);
    if (options.json) printJson({ ...report, traces: undefined });
    else printLines(admissionLines(report, (file) => join(folder, file)));
    return admission.decision === 'ALLOW' ? 0 : 1;
  },
});

async function readAuthority(options: {
  trust: string[];
  grant?: string;
  evidence?: string;
}): Promise<Authority | undefined> {
  const { grant, evidence } = options;
  if (options.trust.length === 0) {
    if (grant || evidence)
      throw mistake([], '--grant and --evidence count only against keys that you name with --trust');
    return undefined;
  }
  const trust: Authority['trust'] = { grantor: [], observer: [] };
  for (const given of options.trust) {
    const role = ROLES.find((name) => given.startsWith(`${name}=`));
    if (!role) throw mistake([], `--trust takes grantor=KEY.pub or observer=KEY.pub, not ${quote(given)}`);
    trust[role].push((await readPublicKey(readSource(given.slice(role.length + 1)))).spki);
  }
  return {
    trust,
    grant: grant === undefined ? undefined : await readStatement('grant', readSource(grant)),
    evidence: evidence === undefined ? undefined : await readStatement('observation', readSource(evidence)),
  };
}
