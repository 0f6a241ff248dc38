// A forced path broke a control. This is the hunt for an input that takes that path by itself.
import { isObject } from '../../input/json.ts';
import { LIMITS } from '../../input/limits.ts';
import type { Probe } from '../probe.ts';
import { outcomesIn, siteOf } from '../sandbox/run.ts';
import type { Field } from './fields.ts';
import type { Trial } from './lab.ts';
import type { Random } from './random.ts';
import { rangeOf } from './values.ts';
import type { Variations } from './variations.ts';

type Hunt = Generator<Probe, void, Trial | undefined>;

const HALVINGS = 56;

export class Pursuit {
  readonly #vary: Variations;
  readonly #start: Trial;
  readonly #site: number;

  /** `start` is the forced probe without its forces; `site` is the first whose outcome must change. */
  constructor(vary: Variations, start: Trial, site: number) {
    this.#vary = vary;
    this.#start = start;
    this.#site = site;
  }

  /** Everything that can be reasoned from the operands, and from the words of the test. */
  *reasoned(text: string): Hunt {
    const { probe, run } = this.#start;
    const focused = {
      ...this.#start,
      run: { ...run, hints: run.hints.filter(([site, kind]) => site === this.#site || kind === 'modulus') },
    };
    yield* this.#vary.operands(focused, false);
    yield* this.#vary.operands(focused, true);
    for (const field of this.#vary.fieldsOf(probe)) if (typeof field.value === 'number') yield* this.#bisect(field);
    yield* this.#vary.answers(this.#start);
    yield* this.#vary.boundaries(this.#start);
    yield* this.#unlisted(text);
    yield* this.#vary.literals(this.#start);
  }

  /** If the site counts something, as many invocations as it counts to. */
  *lengthy(): Hunt {
    const counts = this.#start.run.hints
      .filter(([site, kind]) => site === this.#site || kind === 'modulus')
      .flatMap(([, , a, b]) => [a, b])
      .filter((n): n is number => Number.isInteger(n) && Number(n) > 2 && Number(n) + 2 <= LIMITS.probeSteps);
    for (const length of [...new Set(counts)].sort((a, b) => a - b))
      yield* this.#vary.series(this.#start.probe, length + 2);
  }

  /** Fresh values without end, in the fields that are seen to move the site's operands. */
  *blind(random: Random): Hunt {
    const { probe } = this.#start;
    const leaves = this.#vary
      .fieldsOf(probe)
      .filter(({ value }) => typeof value === 'string' || typeof value === 'number');
    const fresh = (base: Probe, field: Field) =>
      this.#vary.withField(base, field, this.#vary.values.arbitrary(field, random));
    const moving: Field[] = [];
    for (const field of leaves) {
      const seen = new Set([this.#operands(this.#start)]);
      for (let round = 0; round < 8; round++) {
        const trial = yield fresh(probe, field);
        if (trial && this.#evaluates(trial)) seen.add(this.#operands(trial));
      }
      if (seen.size > 2) moving.push(field);
    }
    while (moving.length > 0) yield fresh(probe, random.pick(moving) as Field);
  }

  /** The schema may allow properties that it does not name, and the test may read one. */
  *#unlisted(text: string): Hunt {
    const { probe } = this.#start;
    const compared = [...text.matchAll(/(['"])(.*?)\1/g)].map(([, , literal]) => literal as string);
    for (const { path, value } of this.#vary.fieldsOf(probe)) {
      if (!isObject(value)) continue;
      for (const name of new Set(text.match(/[A-Za-z_]\w*/g)?.slice(0, 12))) {
        if (Object.hasOwn(value, name)) continue;
        const field = { path: [...path, name], value: undefined, forms: [] };
        for (const one of [true, false, ...compared]) yield this.#vary.withField(probe, field, one);
      }
    }
  }

  #evaluates({ run }: Trial): boolean {
    return outcomesIn(run).some((outcome) => siteOf(outcome) === this.#site);
  }

  /** A site that is no comparison has no operands of its own, so those of the whole run stand in. */
  #operands({ run }: Trial): string {
    const own = run.hints.filter(([site]) => site === this.#site);
    return JSON.stringify(own.length > 0 ? own : run.hints);
  }

  #gap(trial: Trial | undefined): number | undefined {
    const [, , a, b] = trial?.run.hints.find(([site, kind]) => site === this.#site && kind === 'equal') ?? [];
    return typeof a === 'number' && typeof b === 'number' ? a - b : undefined;
  }

  /** Strides out until the gap between the operands changes sign, then halves the interval. */
  *#bisect(field: Field): Hunt {
    const at = (value: number) => this.#vary.withField(this.#start.probe, field, value);
    const start = field.value as number;
    const sign = Math.sign(this.#gap(this.#start) ?? 0);
    const [low, high] = rangeOf(field.forms[0] ?? {});
    for (const direction of sign === 0 ? [] : [1, -1]) {
      let near = start;
      let far: number | undefined;
      for (let stride = 3; far === undefined && stride < 2 ** 53; stride *= 3) {
        const next = Math.min(Math.max(start + direction * stride, low), high);
        if (next === near) break;
        const gap = this.#gap(yield at(next));
        if (gap !== undefined && Math.sign(gap) !== sign) far = next;
        else near = next;
      }
      for (let round = 0; far !== undefined && round < HALVINGS && Math.abs(far - near) > 1; round++) {
        const middle: number = Math.floor((near + far) / 2);
        const gap = this.#gap(yield at(middle));
        if (gap !== undefined && Math.sign(gap) !== sign) far = middle;
        else near = middle;
      }
    }
  }
}
