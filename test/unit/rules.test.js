import { describe, expect, test } from 'vitest';
import { compileCondition } from '../../engine/rules/expression.ts';
import { compileSchema } from '../../engine/rules/schema.ts';

const args = { amount: 5, name: 'aab', list: [1, 2], map: { a: 1 }, day: '2024-05-15T10:00:00' };
const compile = (source) => compileCondition(source, ['args'], ['rule']);

describe('conditions', () => {
  test.each([
    'args.amount * 2 == 10 && 2 * args.amount == 10 && args.amount / 2 == 2.5',
    'args.amount % 2 == 1 && args.amount - 1 != 5 && 5 == args.amount',
    'args.amount in [4, 5] && args.list == [1, 2] && args.map == {"a": 1}',
    'size(args.list) * 1.5 == 3 && size(args.list) < args.amount && args.list.sum() == 3',
    'args.list.all(x, x > 0) && (args.list + args.list).filter(all, all > 1).size() == 2 && args.map.exists(k, k == "a")',
    'matches(args.name, "b$") && timestamp(args.day) - duration("34h") == timestamp("2024-05-14")',
    'args.name.matches("^a+b$") && !"matches".matches("x")',
    'timestamp(args.day) == timestamp("2024-05-15T12:00:00+02:00") && timestamp("2024-05-15") < timestamp(args.day)',
    'has(args.map.a) && !has(args.other) && args.list[0] == 1',
  ])('%s holds', async (source) => {
    expect((await compile(source)).test({ args })).toBe(true);
  });

  test.each([
    'args.other > 1',
    'args.name > 1',
    'args.amount',
    'args.amount / 0 > 1',
    'timestamp("2024-02-30") > timestamp(0)',
  ])('%s cannot be evaluated', async (source) => {
    expect((await compile(source)).test({ args })).toBeUndefined();
  });

  test.each([
    ['arg.amount > 1', /Unknown variable: arg/],
    ['args.amount >', /cannot be evaluated/],
    ['1 + 1', /not true or false/],
    ['has(args.list[0].x)', /has\(\)/],
    ['args.name.matches(args.name)', /written out/],
    ['args.name.matches("(?=a)")', /RE2/],
    ['timestamp(args.day).getHours("Europe/Paris") > 1', /time zone/],
  ])('%s is refused at load', async (source, cause) => {
    await expect(compile(source)).rejects.toThrow(cause);
  });

  test('says what it reads', async () => {
    const { reads } = await compile('args.map["a"] == 1 && args.list.all(x, x.y > args.list[0])');
    expect(reads.map((path) => path.join('.'))).toEqual(['args.map.a', 'args.list', 'args.list']);
  });

  test('neither a pattern nor nested loops run without end', async () => {
    const name = `${'a'.repeat(5000)}!`;
    expect((await compile('args.name.matches("^(a+)+$")')).test({ args: { name } })).toBe(false);
    expect(
      (await compile('duration(args.name) > duration("1s")')).test({ args: { name: '1'.repeat(1e5) } }),
    ).toBeUndefined();
    const loops = [...'abcdefghijkl'].reduce((inner, x) => `[0,1,2,3,4,5,6,7,8,9].all(${x}, ${inner})`, 'true');
    expect((await compile(loops)).test({ args })).toBeUndefined();
  });
});

describe('schemas', () => {
  const issues = async (schema, value) => (await compileSchema(schema, ['args']))(value);

  test.each([
    [{ maximum: 5 }, 5, 6],
    [{ type: 'array', minItems: 1 }, [1], []],
    [{ type: 'string', nullable: true }, null, 1],
    [{ type: 'string', pattern: '^(a+)+$' }, 'aa', `${'a'.repeat(5000)}!`],
    [{ items: [{ type: 'string' }], additionalItems: false }, ['a'], ['a', 'b']],
    [{ $defs: { n: { type: 'number' } }, $ref: '#/$defs/n', minimum: 1 }, 1, 0],
    [{ uniqueItems: true }, [{ a: 1 }, { a: 2 }], [{ a: 1 }, { a: 1 }]],
    [{ uniqueItems: true }, 'no list', Array.from({ length: 50_000 }, (_, a) => ({ a }))],
    [{ not: { const: 'root' } }, 'guest', 'root'],
  ])('%j is enforced', async (schema, good, bad) => {
    expect(await issues(schema, good)).toEqual([]);
    expect(await issues(schema, bad)).not.toEqual([]);
  });

  test.each([
    [{ properties: { n: { maximun: 5 } } }, /args.properties.n.maximun: unknown keyword; did you mean "maximum"/],
    [{ maximum: '5' }, /must be a number/],
    [{ type: 'float' }, /float/],
    [{ $ref: '#/$defs/gone' }, /does not lead/],
    [{ patternProperties: { '(a+)+$': true } }, /one repeat/],
  ])('%j is refused at load', async (schema, cause) => {
    await expect(issues(schema, 1)).rejects.toThrow(cause);
  });

  test('references that multiply are cut short, and the value is invalid', async () => {
    const twice = (n) => ({ allOf: [{ $ref: `#/$defs/${n + 1}` }, { $ref: `#/$defs/${n + 1}` }] });
    const $defs = { ...Array.from({ length: 50 }, (_, n) => twice(n)), 50: true };
    expect(await issues({ $defs, $ref: '#/$defs/0' }, 1)).toHaveLength(1);
  });
});
