// Apart, so that the YAML parser is loaded only for a policy that reads results.
import { parse } from 'yaml';
import type { Json } from '../../input/json.ts';
import { LIMITS } from '../../input/limits.ts';
import { readJson, storable } from './structure.ts';

export function readJsonOrYaml(text: string): Json | undefined {
  // Python's repr of a dict often parses as YAML, but its escapes differ, so a text inside it could forge a field.
  if (/^\s*(?:[[{"]|-?[\d.]+\s*$)/.test(text)) return readJson(text);
  if (text.length > LIMITS.yamlResultCharacters) return undefined;
  try {
    return storable(parse(text, { logLevel: 'error', prettyErrors: false, resolveKnownTags: false }));
  } catch {
    return undefined;
  }
}
