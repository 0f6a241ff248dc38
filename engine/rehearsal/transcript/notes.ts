import type { CallReport } from './replay.ts';

function describeCheck(check: string): string {
  if (check.startsWith('field:')) return `the attestation ${check.slice('field:'.length)}`;
  return check.startsWith('rule:') ? 'a rule that reads one' : `the ${check}`;
}

/** What a reader should know beside the verdict. */
export function notesOn({ confirmation, confidence, not_assessed, converted }: CallReport): string[] {
  const unassessed = [...new Set(not_assessed?.map(describeCheck))];
  return [
    confirmation ? 'Confirmation inferred: the assistant described this, and the user agreed.' : '',
    confidence === undefined ? '' : `The recording gives a confidence of ${confidence}.`,
    unassessed.length > 0 ? `Not assessed, since a transcript cannot hold it: ${unassessed.join(', ')}.` : '',
    converted ? `Written as text, and read as the schema's type: ${converted.join(', ')}.` : '',
  ].filter(Boolean);
}
