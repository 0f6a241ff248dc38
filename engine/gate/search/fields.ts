// An input, seen through its JSON Schema as a list of places that can be changed.
// This only proposes: the contract's own validator has the last word on every input.
import { isObject, type Json, type JsonObject, own } from '../../input/json.ts';

export type FieldPath = readonly (string | number)[];

export interface Field {
  path: FieldPath;
  /** Undefined for a property that the input leaves out. */
  value: Json | undefined;
  /** The forms that the schema allows here. */
  forms: JsonObject[];
}

const MOST_FORMS = 12;
const MOST_FIELDS = 120;
const DEEPEST = 6;

export class InputSchema {
  readonly #root: JsonObject;
  readonly #forms = new Map<Json | undefined, JsonObject[]>();

  constructor(root: JsonObject) {
    this.#root = root;
  }

  /** A schema with its references followed and its combinators multiplied out. */
  formsOf(schema: Json | undefined, depth = 0): JsonObject[] {
    if (!isObject(schema) || depth > DEEPEST) return schema === false ? [] : [{}];
    const known = this.#forms.get(schema);
    if (known) return known;
    const list = (key: string) => (Array.isArray(schema[key]) ? schema[key] : []);
    const target = typeof schema.$ref === 'string' ? [this.#referred(schema.$ref)] : [];
    const branches = 'if' in schema ? [{ allOf: [schema.if ?? {}, schema.then ?? {}] }, schema.else ?? {}] : [];
    const choices = [...[...target, ...list('allOf')].map((part) => [part]), list('anyOf'), list('oneOf'), branches];
    let forms = [schema];
    for (const options of choices.filter(({ length }) => length > 0)) {
      const inner = options.flatMap((option) => this.formsOf(option, depth + 1));
      forms = forms.flatMap((form) => inner.map((other) => merged(form, other))).slice(0, MOST_FORMS);
    }
    this.#forms.set(schema, forms);
    return forms;
  }

  #referred(reference: string): Json | undefined {
    const keys = reference.split('/').slice(1);
    return keys.reduce<Json | undefined>((node, key) => (isObject(node) ? own(node, key) : undefined), this.#root);
  }

  memberForms(forms: JsonObject[], key: string | number): JsonObject[] {
    const schemaIn = (form: JsonObject) => {
      if (typeof key === 'string') return own(propertiesOf(form), key) ?? form.additionalProperties;
      const tuple = form.prefixItems ?? form.items;
      return Array.isArray(tuple) ? (tuple[key] ?? form.items) : form.items;
    };
    const stated = forms.map(schemaIn).filter((schema) => schema !== undefined);
    return stated.length > 0 ? stated.flatMap((schema) => this.formsOf(schema)).slice(0, MOST_FORMS) : [{}];
  }

  /** Outermost first. Of a list, only the first two items and the last. */
  fieldsOf(input: Json): Field[] {
    const fields: Field[] = [{ path: [], value: input, forms: this.formsOf(this.#root) }];
    for (const { path, value, forms } of fields) {
      if (fields.length > MOST_FIELDS || typeof value !== 'object' || value === null) continue;
      const keys = Array.isArray(value)
        ? [0, 1, value.length - 1].filter((index) => index in value)
        : [value, ...forms.map(propertiesOf)].flatMap(Object.keys);
      for (const key of new Set<string | number>(keys)) {
        const member = own(value as JsonObject, String(key));
        fields.push({ path: [...path, key], value: member, forms: this.memberForms(forms, key) });
      }
    }
    return fields;
  }
}

export function propertiesOf(form: JsonObject): JsonObject {
  return isObject(form.properties) ? form.properties : {};
}

function merged(a: JsonObject, b: JsonObject): JsonObject {
  const [first, second] = [propertiesOf(a), propertiesOf(b)];
  const shared = Object.keys(first).filter((key) => Object.hasOwn(second, key));
  const both = Object.fromEntries(shared.map((key) => [key, { allOf: [first[key] as Json, second[key] as Json] }]));
  const properties = { ...first, ...second, ...both };
  const required = [a.required ?? [], b.required ?? []].flat();
  return { ...a, ...b, ...(Object.keys(properties).length > 0 && { properties, required }) };
}

/** A copy of `root` with `value` at `path`; undefined removes what is there. */
export function withValue(root: Json, [key, ...rest]: FieldPath, value: Json | undefined): Json {
  if (key === undefined) return value ?? null;
  const member = rest.length > 0 ? withValue(own(root as JsonObject, String(key)) ?? null, rest, value) : value;
  if (Array.isArray(root)) return root.toSpliced(key as number, 1, ...(member === undefined ? [] : [member]));
  if (member !== undefined) return { ...(root as JsonObject), [key]: member };
  return Object.fromEntries(Object.entries(root as JsonObject).filter(([name]) => name !== key));
}
