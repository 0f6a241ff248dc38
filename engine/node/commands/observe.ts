import { readContract } from '../../gate/contract.ts';
import { observe } from '../../gate/trust/observe.ts';
import { bindingOf, issue } from '../../gate/trust/statements.ts';
import { plural } from '../../input/wording.ts';
import { readPrivateKey } from '../../workpaper/keys.ts';
import { CONTRACT_OPTION, readCandidate } from '../candidate-files.ts';
import { defineCommand } from '../command.ts';
import { readSource, writeJson } from '../files.ts';
import { printLines } from '../terminal.ts';

export default defineCommand({
  operands: ['DIR'],
  options: {
    contract: CONTRACT_OPTION,
    key: { value: 'KEY', required: true, help: "The observer's private key" },
    out: { value: 'FILE', required: true, help: 'Write the signed traces here' },
    observer: { value: 'NAME', help: 'A label for readers; the gate goes by the key' },
  },
  notes: [
    'It runs each declared probe and signs what it saw, good or bad. Give that to "safestate admit" as --evidence.',
    'Exits 1, and writes nothing, if the candidate cannot be run.',
  ],
  async run([folder], options) {
    const contract = await readContract(readSource(options.contract));
    const candidate = readCandidate(folder, [options.out]);
    const key = await readPrivateKey(readSource(options.key));
    const traces = await observe(candidate, contract);
    if (!traces) {
      printLines(['The candidate cannot be run on the declared probes; "safestate admit" says why.'], process.stderr);
      return 1;
    }
    const about = bindingOf({ candidate, contract });
    const observer = options.observer || key.publicKey.id;
    writeJson(options.out, await issue('observation', { observer, traces }, about, key));
    printLines([
      `Observed ${plural(traces.length, 'probe')}`,
      `  candidate  ${about.candidate}`,
      `  contract   ${about.contract}`,
    ]);
    return 0;
  },
});
