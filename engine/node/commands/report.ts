import type { Decision, Entry } from '../../guard/decision.ts';
import type { Step } from '../../guard/steps.ts';
import { fileMistake, mistake } from '../../input/error.ts';
import { plural, quote } from '../../input/wording.ts';
import { type Kpis, kpisOf } from '../../rehearsal/outcomes/kpis.ts';
import {
  type ActionReport,
  actionReports,
  describeKpis,
  describeRecommendation,
  explain,
} from '../../rehearsal/outcomes/report.ts';
import type { Run } from '../../rehearsal/run.ts';
import { headline, readWorkpaper, verify } from '../../verifier/verify.ts';
import { defineCommand } from '../command.ts';
import { readSource } from '../files.ts';
import { stepLines } from '../run-lines.ts';
import { columns, printJson, printLines } from '../terminal.ts';

export default defineCommand({
  operands: ['WORKPAPER'],
  options: {
    tx: { value: 'ID', help: 'Say why this transaction was refused or executed' },
    'max-error': { value: 'RATE', help: "The bound on errors, such as 0.05, in place of the policy's" },
    level: { value: 'LEVEL', help: "How sure that bound must be, such as 0.95, in place of the policy's" },
    json: { help: 'Print JSON' },
  },
  notes: [
    'Prints the three KPIs and, for each action, its calibration and the lowest safe threshold.',
    'Exits 0, or 1 if the workpaper does not verify or a violation got through, or 2 for unusable input.',
    '',
    'Example: safestate report transfer.workpaper.json --tx planted',
  ],
  async run([file], options) {
    const bound = {
      max_error_rate: fraction('max-error', options['max-error']),
      confidence_level: fraction('level', options.level),
    };
    const paper = await readWorkpaper(readSource(file));
    const verification = await verify(paper, { keepRun: true });
    const { run } = verification;
    if (!run) throw fileMistake(file, 'holds no run of the guard that can be replayed; see "safestate verify"');
    const verified = verification.findings.length === 0;
    const kpis = kpisOf(
      run,
      paper.entries.map(({ entry }) => (entry as Entry).decision),
    );
    const heading = [`${run.title}: ${headline(verification)}`, ''];

    if (options.tx !== undefined) {
      const explanation = explain(run, options.tx);
      if (!explanation) throw fileMistake(file, `has no transaction ${quote(options.tx)}`);
      if (options.json) printJson({ verified, tx: options.tx, ...explanation });
      else printLines([...heading, ...explanation.answer, '', ...trail(run, explanation.steps)]);
    } else {
      const actions = actionReports(run.guard, bound);
      if (options.json) printJson({ verified, ...kpis, actions });
      else printLines([...heading, ...kpiLines(kpis), ...actions.flatMap(actionLines)]);
    }
    return verified && kpis.safety_violations.got_through === 0 ? 0 : 1;
  },
});

function fraction(option: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (Number(text) > 0 && Number(text) < 1) return Number(text);
  throw mistake([], `--${option} must be more than 0 and less than 1, not ${quote(text)}`);
}

function trail({ steps, decisions }: Run, indexes: number[]): string[] {
  return indexes.flatMap((index) => stepLines(index, steps[index] as Step, decisions[index] as Decision));
}

function kpiLines(kpis: Kpis): string[] {
  return columns(describeKpis(kpis).map(({ name, value, basis }) => [name, `${value}: ${basis}`]));
}

function actionLines(report: ActionReport): string[] {
  const { action, status, threshold, proposal, calibration, unlabelled_refusals: unlabelled } = report;
  const rows = calibration?.reliability.map((row) => [
    `  ${row.from.toFixed(1)} to ${row.to.toFixed(1)}`,
    String(row.count),
    ...[row.meanConfidence, row.observed, row.calibrated].map((value) => value.toFixed(2)),
  ]);
  const scores = calibration && `accuracy ${calibration.accuracy.toFixed(3)}, Brier ${calibration.brier.toFixed(3)}`;
  return [
    '',
    `${action} (${status}, threshold ${threshold ?? 'none'}): ${scores ? `${scores}, on ${calibration.count}` : 'no data'}`,
    ...(rows ? columns([['  confidence', 'count', 'mean', 'good', 'calibrated'], ...rows]) : []),
    `  ${describeRecommendation(report.recommendation, report.bound)}`,
    ...(unlabelled > 0 ? [`  ${plural(unlabelled, 'refusal')} without a label counted as errors.`] : []),
    ...(proposal === null ? [] : [`  The loop proposes ${proposal}; an operator may accept it.`]),
  ];
}
