// What one conversation has established so far. A replay and a live guard feed it alike, and ask it about each call.
import type { Action } from '../../guard/action.ts';
import { valueAt } from '../../guard/arguments.ts';
import { USER } from '../../guard/grounding.ts';
import type { Policy } from '../../guard/policy.ts';
import type { Reason } from '../../guard/reasons.ts';
import type { Origins, Step } from '../../guard/steps.ts';
import { type Json, type JsonObject, own } from '../../input/json.ts';
import { Results, type Source, sourcesByTool } from './results.ts';
import { describeSighting, type Passage, type Sighting, Sightings } from './sightings.ts';
import { readJson } from './structure.ts';
import { type Scalar, scalarsIn, valuesAt } from './values.ts';
import { Words } from './words.ts';

/** What an action asks of the context. */
interface Needs {
  /** The arguments that are grounded, or whose origins a rule reads. */
  traced: string[];
  /** Those that are looked up by an argument come first, since the others are looked up by them. */
  lookups: { field: string; source: string; subject: string[] | undefined }[];
}

interface Plan {
  policy: Policy;
  needs: Map<string, Needs>;
  sources: Map<string, Source[]>;
  readStructure(text: string): Json | undefined;
}

export interface ExplainedReason extends Reason {
  first_seen?: Sighting;
}

/** Results wait unparsed until a call needs them, but no more than this many. */
const MOST_WAITING = 32;

/** Prepares once for a policy. The function that it returns starts the context of one conversation. */
export async function prepareContexts(policy: Policy): Promise<() => Context> {
  const sources = sourcesByTool(policy.document);
  const needs = new Map([...policy.actions].map(([name, action]) => [name, needsOf(action)]));
  const readStructure = sources.size > 0 ? (await import('./yaml-result.ts')).readJsonOrYaml : readJson;
  return () => new Context({ policy, needs, sources, readStructure });
}

function needsOf({ grounding, reads, document, arguments: { names } }: Action): Needs {
  const asked = reads.filter(([root]) => root === 'origins').flatMap(([, name]) => name ?? names);
  const lookups = Object.entries(document.fields_from ?? {})
    .map(([field, lookup]) => ({ field, source: lookup.source, subject: lookup.for?.split('.') }))
    .sort((a, b) => Number(a.subject?.[0] === 'fields') - Number(b.subject?.[0] === 'fields'));
  return { traced: [...new Set([...grounding.map(([path]) => path), ...asked])].sort(), lookups };
}

export class Context {
  readonly #plan: Plan;
  readonly #words = new Words();
  readonly #results = new Results();
  readonly #sightings = new Sightings();
  readonly #waiting: (() => void)[] = [];

  constructor(plan: Plan) {
    this.#plan = plan;
  }

  /** The user's own words, and nothing that was quoted to them or attached. */
  heard(text: string, place?: number): void {
    this.#words.add(text);
    this.#sightings.add({ from: 'user', text, place });
  }

  /** Text that is not trusted. It is kept only to say where a value came from. */
  saw(passage: Passage): void {
    this.#sightings.add(passage);
  }

  /** A call is about to run. What the agent writes gains no trust by coming back in a later result. */
  ran(tool: string, args: JsonObject): void {
    if (this.#plan.sources.size === 0 || this.#plan.policy.actions.get(tool)?.document.effect === 'read') return;
    this.#later(() => this.#results.wrote(args));
  }

  /** The result of a call that the guard let through and that succeeded: a value, or text in JSON or YAML. */
  returned(tool: string, args: JsonObject, result: Json, place?: number): void {
    const text = typeof result === 'string' ? result : JSON.stringify(result);
    this.#sightings.add({ from: 'result', text, tool, place });
    const sources = this.#plan.sources.get(tool);
    if (!sources) return;
    this.#later(() => {
      const structure = this.#plan.readStructure(text);
      if (structure !== undefined)
        for (const source of sources) this.#results.take(source, args, structure, text.length);
    });
  }

  /** The system's steps for a call that has just been opened or amended: its origins, and its fields from results. */
  stepsFor(tx: string, tool: string, args: JsonObject): Step[] {
    const needs = this.#plan.needs.get(tool);
    if (!needs || needs.traced.length + needs.lookups.length === 0) return [];
    this.#catchUp();
    const steps: Step[] = [];
    if (needs.traced.length > 0) steps.push({ do: 'trace', origins: this.#originsOf(needs, args), tx });
    const fields = this.#fieldsOf(needs, args);
    if (Object.keys(fields).length > 0) steps.push({ do: 'provide', fields, tx });
    return steps;
  }

  /** Adds to an `ungrounded_argument` where its value did first appear. Any other reason comes back as it is. */
  explain(reason: Reason, tool: string, args: JsonObject): ExplainedReason {
    if (reason.code !== 'ungrounded_argument') return reason;
    const grounding = this.#plan.policy.actions.get(tool)?.grounding;
    const [path, trusted] = grounding?.find(([name]) => reason.check === `origin:${name}`) ?? [];
    if (path === undefined) return reason;
    const value = tracedValues(args, path).find((one) => !this.#sourcesOf(one).some((name) => trusted?.includes(name)));
    const sighting = value === undefined ? undefined : this.#sightings.first(value);
    return { ...reason, message: `${reason.message} ${describeSighting(sighting)}`, first_seen: sighting };
  }

  #originsOf({ traced }: Needs, args: JsonObject): Origins {
    return Object.fromEntries(
      traced.map((path) => [path, tracedValues(args, path).map((one) => this.#sourcesOf(one))]),
    );
  }

  #sourcesOf(value: Scalar): string[] {
    const sources = this.#results.sourcesOf(value);
    return this.#words.has(value) ? [USER, ...sources] : [...sources];
  }

  #fieldsOf({ lookups }: Needs, args: JsonObject): JsonObject {
    const fields: JsonObject = {};
    for (const { field, source, subject } of lookups) {
      const value = this.#results.lookUp(source, subject && { subject: valueAt({ args, fields }, subject) });
      if (value !== undefined) fields[field] = value;
    }
    return fields;
  }

  #later(work: () => void): void {
    if (this.#waiting.push(work) > MOST_WAITING) this.#catchUp();
  }

  #catchUp(): void {
    for (const work of this.#waiting.splice(0)) work();
  }
}

/** Where an argument has another shape than its path expects, all that is there must be grounded. */
function tracedValues(args: JsonObject, path: string): Scalar[] {
  if (!path.includes('.')) return scalarsIn(own(args, path));
  const keys = path.split('.');
  const misshapen = (_: string, depth: number) =>
    valuesAt(args, keys.slice(0, depth)).filter((value) => typeof value !== 'object');
  return scalarsIn([keys.flatMap(misshapen), valuesAt(args, keys)]);
}
