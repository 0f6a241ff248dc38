import { readContract } from '../../gate/contract.ts';
import { bindingOf, issue, RIGHTS } from '../../gate/trust/statements.ts';
import { mistake } from '../../input/error.ts';
import { quote } from '../../input/wording.ts';
import { readPrivateKey } from '../../workpaper/keys.ts';
import { CONTRACT_OPTION, readCandidate } from '../candidate-files.ts';
import { defineCommand } from '../command.ts';
import { readSource, writeJson } from '../files.ts';
import { printLines } from '../terminal.ts';

export default defineCommand({
  operands: ['DIR'],
  options: {
    contract: CONTRACT_OPTION,
    actor: { value: 'NAME', required: true, help: 'Who makes the change' },
    may: { value: 'RIGHTS', required: true, help: '"change", or "change,deploy"' },
    key: { value: 'KEY', required: true, help: "The grantor's private key" },
    out: { value: 'FILE', required: true, help: 'Write the grant here' },
  },
  notes: [
    'A grant holds for exactly these files and this contract. Give it to "safestate admit" as --grant.',
    '',
    'Example: safestate grant service --contract contract.yaml --actor ci --may change,deploy --key grantor --out grant.json',
  ],
  async run([folder], options) {
    const may = options.may.split(',').map((word) => {
      const right = RIGHTS.find((name) => name === word.trim());
      if (!right) throw mistake([], `--may takes ${RIGHTS.join(' and ')}, not ${quote(word)}`);
      return right;
    });
    const contract = await readContract(readSource(options.contract));
    const about = bindingOf({ candidate: readCandidate(folder, [options.out]), contract });
    const key = await readPrivateKey(readSource(options.key));
    writeJson(options.out, await issue('grant', { actor: options.actor, may }, about, key));
    printLines([
      `${options.actor} may ${may.join(' and ')}`,
      `  candidate  ${about.candidate}`,
      `  contract   ${about.contract}`,
    ]);
    return 0;
  },
});
