import { visible } from '../../../engine/input/wording.ts';
import { formatNumber } from '../../site/format.ts';
import type { Report } from '../../verify/report.ts';
import { Download } from '../ui/Download.tsx';

export function Findings({ report, onStep }: { report: Report; onStep?(index: number): void }) {
  const { findings, findingCount, allFindings } = report;
  if (findingCount === 0) return null;
  return (
    <div class="findings callout" data-tone="stop">
      <h3>Where it breaks</h3>
      <ul>
        {findings.map(({ entry, field, message }) => {
          const place = [entry !== undefined && `entries[${entry}]`, field].filter(Boolean).join(' ');
          return (
            <li key={place + message}>
              {entry !== undefined && onStep && (
                <button type="button" class="link-button" onClick={() => onStep(entry)}>
                  Step {formatNumber(entry + 1)}:
                </button>
              )}{' '}
              {visible(message)} <code>{visible(place)}</code>
            </li>
          );
        })}
      </ul>
      {allFindings && (
        <p class="row">
          These are the first {findings.length} of {formatNumber(findingCount)} findings.
          <Download name="findings.json" content={() => allFindings}>
            Download them all
          </Download>
        </p>
      )}
    </div>
  );
}
