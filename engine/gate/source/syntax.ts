import { type AnyNode, parse } from 'acorn';

export function parseModule(code: string): AnyNode {
  return parse(code, { ecmaVersion: 2025, sourceType: 'module', locations: true, preserveParens: true });
}

export function childrenOf(node: AnyNode): AnyNode[] {
  const children: AnyNode[] = [];
  for (const key in node) {
    const value = node[key as keyof AnyNode] as unknown;
    if (Array.isArray(value)) for (const item of value) item && children.push(item);
    else if ((value as AnyNode | null)?.type) children.push(value as AnyNode);
  }
  return children;
}

export function nodesOf(root: AnyNode): AnyNode[] {
  const nodes = [root];
  for (const node of nodes) for (const child of childrenOf(node)) nodes.push(child);
  return nodes;
}

export function lineOf(node: AnyNode): number {
  return node.loc?.start.line ?? 1;
}

export function unwrapped(node: AnyNode): AnyNode {
  return node.type === 'ParenthesizedExpression' || node.type === 'ChainExpression' ? unwrapped(node.expression) : node;
}

/** `b`, for `b`, `a.b` and `a['b']`. */
export function lastNameOf(node: AnyNode): string | undefined {
  if (node.type === 'Identifier') return node.name;
  if (node.type !== 'MemberExpression') return undefined;
  if (node.computed) return node.property.type === 'Literal' ? String(node.property.value) : undefined;
  return node.property.type === 'Identifier' ? node.property.name : undefined;
}

/** Text for the place of `replaced` that leaves every later line on its number. */
export function onSameLines(replaced: string, text: string): string {
  return text + '\n'.repeat(replaced.split('\n').length - 1);
}
