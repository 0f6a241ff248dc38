import { buildDigest } from '../../gate/candidate.ts';
import { readContract } from '../../gate/contract.ts';
import { objectionsToDeploying, readRecord } from '../../gate/record.ts';
import { mistake } from '../../input/error.ts';
import { readPublicKey } from '../../workpaper/keys.ts';
import { readCandidate } from '../candidate-files.ts';
import { defineCommand } from '../command.ts';
import { readSource } from '../files.ts';
import { printJson, printLines } from '../terminal.ts';

export default defineCommand({
  operands: ['DIR'],
  options: {
    record: { value: 'FILE', required: true, help: 'The decision record, or the workpaper, from "safestate admit"' },
    trust: { value: 'KEY.pub', required: true, multiple: true, help: "The gate's public key (or one of several)" },
    contract: { value: 'FILE', help: 'Also require that the record is for this contract' },
    json: { help: 'Print { "deployable", "reasons" }' },
  },
  notes: [
    'Exits 0 only for an ALLOW of exactly these files, with authority checked, signed by a trusted key; otherwise 1.',
    '',
    'Example: safestate deployable service --record record.json --trust gate.pub && ./deploy service',
  ],
  async run([folder], options) {
    if (options.trust.length === 0) throw mistake([], "--trust is missing: name the gate's public key");
    const reasons = await objectionsToDeploying(await readRecord(readSource(options.record)), {
      candidate: buildDigest(readCandidate(folder)),
      contract: options.contract === undefined ? undefined : (await readContract(readSource(options.contract))).digest,
      trust: await Promise.all(options.trust.map((path) => readPublicKey(readSource(path)))),
    });
    const deployable = reasons.length === 0;
    if (options.json) printJson({ deployable, reasons });
    else if (deployable) printLines(['Deployable: a trusted ALLOW for exactly these files.']);
    else printLines(['Not deployable.', ...reasons.map(({ message, code }) => `  ${message} [${code}]`)]);
    return deployable ? 0 : 1;
  },
});
