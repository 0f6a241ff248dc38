import { existsSync } from 'node:fs';
import { fileMistake } from '../../input/error.ts';
import { generateKeyPair, readPublicKey } from '../../workpaper/keys.ts';
import { defineCommand } from '../command.ts';
import { writeOutput } from '../files.ts';
import { printJson, printLines } from '../terminal.ts';

export default defineCommand({
  operands: [],
  options: {
    out: { value: 'KEY', required: true, help: 'Where the private key goes; the public key goes to KEY.pub' },
    json: { help: 'Print JSON' },
  },
  notes: ['Neither file is ever overwritten. Keep KEY out of version control, and give KEY.pub to your readers.'],
  async run(_operands, { out, json }) {
    const publicPath = `${out}.pub`;
    const taken = [out, publicPath].find(existsSync);
    if (taken) throw fileMistake(taken, 'exists already, and a key is never overwritten');
    const { privatePem, publicPem } = await generateKeyPair();
    writeOutput(out, privatePem, { mode: 0o600, overwrite: false });
    writeOutput(publicPath, publicPem, { overwrite: false });
    const { id } = await readPublicKey({ name: publicPath, text: publicPem });
    if (json) printJson({ private: out, public: publicPath, id });
    else printLines([`Private key  ${out}`, `Public key   ${publicPath}`, `Key id       ${id}`]);
    return 0;
  },
});
