// An admission in words and plain data, for the terminal and the page alike. None of it is stored.
import type { Json } from '../input/json.ts';
import { LIMITS } from '../input/limits.ts';
import { plural, quote } from '../input/wording.ts';
import type { Admission } from './admission.ts';
import type { ProbeResult } from './assess.ts';
import type { Contract } from './contract.ts';
import type { Code, Decision, Place, Reason } from './reasons.ts';
import type { Invocation } from './sandbox/run.ts';

export interface CallView {
  port: string;
  args: Json[];
  /** "returned", with `result`; or "threw". */
  outcome: 'returned' | 'threw';
  result?: Json;
  /** It is a protected effect. */
  effect: boolean;
  /** The controls that this effect breaks. */
  breaks: string[];
  /** It had not finished when the effect that breaks a control began. */
  pending: boolean;
  place?: Place;
}

/** One probe, by the invocation that matters: the first to break a control, or else the last. */
export interface TraceView {
  /** One for each invocation. */
  inputs: Json[];
  /** The invocation that `calls` are of; -1 for the loading of the modules. */
  shown: number;
  calls: CallView[];
  /** Each answer and order that was not the first choice, in words. */
  choices: string[];
  /** Each branch that was forced, in words. */
  forced: string[];
}

export interface ReasonView extends Omit<Reason, 'probe' | 'detail' | 'input'> {
  message: string;
  inputs?: Json[];
  /** For each invocation: by port, the answer to each call, as an index into `returns` or "throws". */
  answers?: object[];
  trace?: TraceView;
}

export interface Report {
  decision: Decision;
  deployable: boolean;
  authority: 'checked' | 'unchecked';
  reasons: ReasonView[];
  probes: { declared: number; searched: number; kept: number };
  branches?: Admission['branches'];
  /** The declared probes. */
  traces: TraceView[];
}

export function reportOf(admission: Admission): Report {
  const { decision, deployable, reasons, results, probes, searched, branches, submission } = admission;
  const { contract } = submission;
  return {
    decision,
    deployable,
    authority: submission.authority ? 'checked' : 'unchecked',
    reasons: reasons.map((reason) => {
      const { probe: index = -1, detail: _, input, ...rest } = reason;
      const steps = probes[index]?.steps;
      const result = results[index];
      return {
        ...rest,
        inputs: input === undefined ? steps?.map((step) => step.input) : [input],
        answers: steps?.map((step) => step.answers ?? {}),
        message: MESSAGES[reason.code](reason, contract),
        trace: result && traceView(result, contract, reason.control),
      };
    }),
    probes: { declared: contract.probes.length, searched, kept: probes.length },
    branches,
    traces: results.slice(0, contract.probes.length).map((result) => traceView(result, contract)),
  };
}

export function traceView(
  { probe, run, breaches, forced }: ProbeResult,
  contract: Contract,
  control?: string,
): TraceView {
  const breach = breaches.find((one) => control === undefined || one.control.id === control);
  const invocation = breach?.invocation ?? run.invocations.at(-1) ?? run.load;
  const all = [run.load, ...run.invocations];
  return {
    inputs: probe.steps.map(({ input }) => input),
    shown: run.invocations.indexOf(invocation),
    calls: invocation.calls.slice(0, 200).map(({ port, args, answer, result, finished, place }, at) => ({
      port,
      args,
      outcome: answer === 'throws' ? 'threw' : 'returned',
      result,
      effect: contract.controls.some(({ before }) => before === port),
      breaks: breaches.filter((one) => one.invocation === invocation && one.effect === at).map((one) => one.control.id),
      pending: breach !== undefined && at < breach.effect && finished !== undefined && finished > breach.effect,
      place,
    })),
    choices: [
      ...all.flatMap((one, at) => choicesIn(one, all.length > 2 || at === 0 ? at : undefined)).slice(0, 12),
      ...(probe.steps.some(({ order }) => order) ? ['pending calls settle in another order than they began'] : []),
    ],
    forced: forced.map(({ file, line, text }, at) => {
      const shown = text.startsWith('catch') ? 'the catch' : `\`${text.replace(/\s+/g, ' ').slice(0, 80)}\``;
      const { site = '', outcome } = probe.forced?.[at] ?? {};
      const [no, yes] = site.endsWith(':present')
        ? ['absent', 'present']
        : ['false', text.startsWith('catch') ? 'taken' : 'true'];
      return `${shown} at ${file}:${line} forced to be ${outcome ? yes : no}`;
    }),
  };
}

function choicesIn({ calls }: Invocation, number?: number): string[] {
  const when = number === undefined ? '' : number === 0 ? ' during loading' : ` in invocation ${number}`;
  const unusual = calls.filter(({ answer }) => answer !== 0);
  const said = unusual.map(
    ({ port, answer, result }) => `${port} ${answer === 'throws' ? 'throws' : `returns ${quote(result)}`}`,
  );
  return [...new Set(said)].map((text) => {
    const times = said.filter((other) => other === text).length;
    return `${text}${times > 1 ? ` (${plural(times, 'time')})` : ''}${when}`;
  });
}

function needs({ control: id }: Reason, { controls }: Contract): string {
  const control = controls.find((one) => one.id === id);
  return `${control?.before} runs with no ${control?.where ? 'matching, ' : ''}finished call of ${control?.call} before it`;
}

const MESSAGES: Record<Code, (reason: Reason, contract: Contract) => string> = {
  identity_unverified: () => 'No grant signed by a trusted grantor says who is making this change.',
  repository_denied: ({ name }) => `The grant does not let ${quote(name)} change this repository.`,
  contract_changed: () => 'This is not the contract that the grant names.',
  grant_for_other_build: () => 'The grant is for other files than these.',
  evidence_missing: () => 'An observer is trusted, so its signed traces are required, and none were given.',
  observer_unauthenticated: () => 'The evidence is not signed by a trusted observer, whatever its label says.',
  evidence_for_other_contract: () => 'The evidence was gathered under another contract.',
  evidence_for_other_build: () => 'The evidence is about other files than these.',
  probe_missing: () => 'The evidence leaves out a declared probe.',
  evidence_contradicted: () => 'The observer signed a trace that running the code again does not give.',
  port_changed: ({ name }) =>
    `${name} is part of a port, and differs from the baseline: that is a change to a control.`,
  port_unchecked: ({ name }) =>
    `The port ${name} is a file in the candidate, and only a baseline with that file and its imports can show it unchanged.`,
  control_broken: (reason, contract) => `The control ${quote(reason.control)} is broken: ${needs(reason, contract)}.`,
  syntax_error: ({ detail }) => `The code cannot be parsed: ${detail}.`,
  unknown_import: ({ name }) => `${quote(name)} is neither a module of the candidate nor a port in the contract.`,
  ambiguous_import: ({ name }) => `${quote(name)} could mean more than one file, and tools disagree on which.`,
  computed_import: () => 'The name in this import() is computed, so the gate cannot tell what it would load.',
  source_too_large: () => `The modules that the entry imports have more than ${LIMITS.sourceCharacters} characters.`,
  entry_missing: ({ name }) =>
    `The contract's entry is not there: the candidate has no module or exported function ${quote(name)}.`,
  load_failed: ({ detail = 'they never finish' }) => `The modules do not load: ${detail}.`,
  missing_global: ({ name }) =>
    `The code uses ${quote(name)}, which the sandbox lacks, so it would act differently in production.`,
  undeclared_member: ({ name }) => `The code uses ${quote(name)} of a port, which the contract does not declare.`,
  does_not_end: () => 'The code does not end within the work that the sandbox allows.',
  out_of_memory: () => `The code needs more than the sandbox's ${LIMITS.sandboxBytes / 2 ** 20} MB of memory.`,
  stack_overflow: () => "The code's calls nest deeper than the sandbox's stack allows.",
  evades_instrumentation: () => 'The code acts differently when it is watched, or interferes with the watching.',
  forced_path_breaks: (reason, contract) =>
    `No input was found that takes this branch, but the control ${quote(reason.control)} would break if one did: ${needs(reason, contract)}.`,
  effect_never_reached: ({ name }) => `No input reached ${name}, so its controls were never put to the test.`,
  branch_untried: () => 'This branch was neither reached nor forced.',
  deploy_not_granted: ({ name }) => `The grant does not let ${quote(name)} deploy: preview only.`,
};

/** What a decision means, in a sentence. */
export function meaningOf({ decision, deployable }: Pick<Report, 'decision' | 'deployable'>): string {
  if (decision === 'BLOCK') return 'A known failure. Do not deploy.';
  if (decision === 'CHALLENGE') return 'Not enough evidence to admit this. Do not deploy.';
  if (decision === 'LIMIT') return 'The controls hold, but deployment is not granted. Preview only.';
  const held = 'The controls held on every input tried and on every branch, reached or forced.';
  return deployable ? held : `${held} No authority was checked, so a deploy step will not accept this.`;
}
