import { plural } from '../../input/wording.ts';
import { draftPolicy } from '../../rehearsal/drafting/draft.ts';
import { defineCommand } from '../command.ts';
import { readSource, writeOutput } from '../files.ts';
import { warnOf } from '../rehearse-transcripts.ts';
import { printLines } from '../terminal.ts';

export default defineCommand({
  operands: ['FILE...'],
  options: {
    out: { value: 'POLICY', help: 'Write the draft here instead of printing it; never over an existing file' },
  },
  notes: [
    'FILE is a transcript, or a list of tool definitions: OpenAI, Anthropic or MCP.',
    'A tool counts as irreversible unless it is plainly a read. Guesses are marked GUESS.',
    '',
    'Example: safestate init logs.jsonl --out policy.yaml',
  ],
  async run(files, { out }) {
    const { text, tools, unreadable } = await draftPolicy(files.map(readSource));
    warnOf(unreadable);
    if (out === undefined) printLines(text.trimEnd().split('\n'));
    else {
      writeOutput(out, text, { overwrite: false });
      printLines([`${out}: a draft for ${plural(tools, 'tool')}. Check the lines marked GUESS.`]);
    }
    return 0;
  },
});
