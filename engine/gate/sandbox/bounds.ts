import { isObject, type Json } from '../../input/json.ts';

export type Bounds = [low: number, high: number];

/**
 * By name, as `age` or `lines.length`: the range that the schema states for every property of that name.
 * Where it is not stated in place, the range is every number.
 */
export function boundsIn(schema: Json | undefined, found = new Map<string, Bounds>()): Map<string, Bounds> {
  if (typeof schema !== 'object' || schema === null) return found;
  const widen = (name: string, low: Json | undefined, high: Json | undefined) => {
    const stated: Bounds = [Number(low ?? -Number.MAX_VALUE), Number(high ?? Number.MAX_VALUE)];
    const [knownLow, knownHigh] = found.get(name) ?? stated;
    found.set(name, [Math.min(knownLow, stated[0]), Math.max(knownHigh, stated[1])]);
  };
  const properties = isObject(schema) && isObject(schema.properties) ? schema.properties : {};
  for (const [name, property] of Object.entries(properties)) {
    const form = isObject(property) ? property : {};
    const positive = form.exclusiveMinimum === 0 ? Number.MIN_VALUE : form.exclusiveMinimum;
    widen(name, form.minimum ?? positive, form.maximum ?? form.exclusiveMaximum);
    const isText = form.type === 'string';
    // JSON Schema counts characters, and `length` may count one twice.
    widen(
      `${name}.length`,
      (isText ? form.minLength : form.type === 'array' ? form.minItems : 0) ?? 0,
      isText ? undefined : form.maxItems,
    );
  }
  for (const member of Object.values(schema)) boundsIn(member, found);
  return found;
}
