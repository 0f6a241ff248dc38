import { isMap, isNode, isScalar, parseDocument } from 'yaml';
import { fileMistake, messageOf, type Path } from './error.ts';
import { LIMITS } from './limits.ts';
import { positionAt, type Source } from './source.ts';

export function parseYaml({ name, text }: Source): { value: unknown; offsetOf(path: Path): number } {
  if (text.length > LIMITS.yamlCharacters) {
    throw fileMistake(name, `is YAML of more than ${LIMITS.yamlCharacters / 1e6} million characters; use JSON`);
  }
  const document = parseDocument(text, { prettyErrors: false, merge: true, stringKeys: true, resolveKnownTags: false });
  // A warning is an unknown tag: `require: !args.urgent` would otherwise lose its meaning in silence.
  const fault = document.errors[0] ?? document.warnings[0];
  if (fault) {
    const hint = fault.code === 'TAG_RESOLVE_FAILED' ? '; put quotes round a value that starts with "!"' : '';
    const cause = fault.code === 'RESOURCE_EXHAUSTION' ? 'it is nested too deep' : fault.message + hint;
    throw fileMistake(name, `is not valid YAML: ${cause}`, positionAt(text, fault.pos[0]));
  }

  function offsetOf(path: Path): number {
    if (path.length === 0) return 0;
    const parent = document.getIn(path.slice(0, -1), true);
    const node = isMap(parent)
      ? parent.items.find(({ key }) => isScalar(key) && key.value === path.at(-1))?.key
      : document.getIn(path, true);
    return isNode(node) && node.range ? node.range[0] : offsetOf(path.slice(0, -1));
  }

  try {
    return { value: document.toJS(), offsetOf };
  } catch (error) {
    throw fileMistake(name, `is not usable YAML: ${messageOf(error)}`);
  }
}
