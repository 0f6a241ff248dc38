// Holds a call's arguments against the action's schema.
import type { Path } from '../input/error.ts';
import { isObject, type Json, type JsonObject, own } from '../input/json.ts';
import { compileSchema, type SchemaCheck } from '../rules/schema.ts';
import type { ActionDocument } from './policy-shape.ts';
import { type Reason, reasons } from './reasons.ts';

export interface ArgumentRules {
  /** The arguments that the schema lists. */
  names: string[];
  required: string[];
  othersAllowed: boolean;
  /** Whether one argument's value can change what the schema asks of the others. */
  interdependent?: boolean;
  schema?: SchemaCheck;
  budgeted?: string;
}

/** These only announce that something inside failed, or are worded here instead. */
const WRAPPERS = new Set([
  'properties',
  'additionalProperties',
  'patternProperties',
  'unevaluatedProperties',
  'allOf',
  '$ref',
]);

const CONDITIONALS = ['anyOf', 'oneOf', 'not', 'if', 'enum', 'const', 'dependentSchemas', 'dependencies'];

export async function compileArguments({ args, authority }: ActionDocument, path: Path): Promise<ArgumentRules> {
  const budgeted = authority?.budget?.of;
  if (!args) return { names: [], required: budgeted ? [budgeted] : [], othersAllowed: true, budgeted };
  const schema = await compileSchema(args, path);
  const parts = partsOf(args, args);
  const required = (args.required ?? []) as string[];
  const opened = (part: JsonObject) =>
    part.additionalProperties || part.patternProperties || part.unevaluatedProperties;
  return {
    names: [...new Set([...parts.flatMap((part) => Object.keys(part.properties ?? {})), ...required])],
    required,
    othersAllowed: parts.some(opened),
    interdependent: parts.some((part) => CONDITIONALS.some((keyword) => keyword in part)),
    schema,
    budgeted,
  };
}

/** The schemas that describe the arguments object itself, as opposed to its members. */
function partsOf(part: Json | undefined, root: JsonObject, seen = new Set<JsonObject>()): JsonObject[] {
  if (!isObject(part) || seen.has(part)) return [];
  seen.add(part);
  const target = typeof part.$ref === 'string' ? valueAt(root, part.$ref.split('/').slice(1)) : undefined;
  const inside = [part.allOf, part.anyOf, part.oneOf, part.then, part.else, target].flat();
  return [part, ...inside.flatMap((inner) => partsOf(inner, root, seen))];
}

export function valueAt(root: Json | undefined, path: readonly string[]): Json | undefined {
  return path.reduce((value, key) => (isObject(value) ? own(value, key) : undefined), root);
}

/** At most one reason for each argument, in order of name, so that no key order changes a decision. */
export function checkArguments(rules: ArgumentRules, args: JsonObject): Reason[] {
  const found = new Map<string, Reason>();
  const note = (reason: Reason) => found.set(reason.check, reason);
  const missing = rules.required.filter((name) => !Object.hasOwn(args, name));

  const issues = rules.schema?.(args) ?? [];
  for (const { path, keyword, message } of issues) {
    if (path.length > 0) note(reasons.invalidArgument(path, message));
    else if (keyword === 'required' ? missing.length === 0 : !WRAPPERS.has(keyword))
      note(reasons.invalidArguments(message));
  }
  if (rules.budgeted !== undefined && !found.has(`argument:${rules.budgeted}`)) {
    const amount = own(args, rules.budgeted);
    if (typeof amount !== 'number' || !(amount >= 0)) note(reasons.unbudgetable(rules.budgeted));
  }
  if (!rules.othersAllowed) {
    for (const name of Object.keys(args))
      if (!rules.names.includes(name)) note(reasons.unlistedArgument(name, rules.names));
  }
  for (const name of missing) note(reasons.missingArgument(name));
  if (found.size === 0 && issues[0]) note(reasons.invalidArguments(issues[0].message));
  return found.size === 0 ? [] : [...found.values()].sort(byCheck);
}

export function byCheck(a: Reason, b: Reason): number {
  return a.check < b.check ? -1 : 1;
}
