import type { Report } from '../../../engine/gate/report.ts';
import { visible } from '../../../engine/input/wording.ts';
import { Verdict } from '../ui/Verdict.tsx';

const TONES = { ALLOW: 'pass', BLOCK: 'stop', CHALLENGE: 'hold', LIMIT: 'limit' } as const;

export function Admission({ report }: { report: Report }) {
  return (
    <section class="replay">
      <h2>The admission, decided again</h2>
      <Verdict large tone={TONES[report.decision]}>
        {report.decision}
      </Verdict>
      {report.reasons.map(({ message }) => (
        <p key={message}>{visible(message)}</p>
      ))}
    </section>
  );
}
