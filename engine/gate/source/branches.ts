// The kinds of expression that the instrumenter looks for.
import type { AnyNode } from 'acorn';
import { lastNameOf, nodesOf } from './syntax.ts';

const COMPARISONS = ['===', '!==', '==', '!=', '<', '<=', '>', '>=', 'in', 'instanceof'];
const TYPE_TESTS = ['isArray', 'isInteger', 'isSafeInteger', 'isFinite', 'isNaN'];
export const PREDICATES = ['includes', 'has', 'hasOwn', 'hasOwnProperty', 'startsWith', 'endsWith', 'test'];
export const WATCHED_METHODS = [...TYPE_TESTS, ...PREDICATES, 'get', 'indexOf', 'match', 'exec', 'search', 'split'];
export function isComparison(node: AnyNode): boolean {
  return (
    node.type === 'BinaryExpression' && COMPARISONS.includes(node.operator) && node.left.type !== 'PrivateIdentifier'
  );
}

export function methodOf(node: AnyNode): string {
  return (node.type === 'CallExpression' && node.callee.type === 'MemberExpression' && lastNameOf(node.callee)) || '';
}

/** A wrapper in the middle of `a?.b.c` would stop the chain from being cut short. */
export function inOptionalChain(node: AnyNode): boolean {
  if (node.type === 'MemberExpression') return node.optional || inOptionalChain(node.object);
  return node.type === 'CallExpression' && (node.optional || inOptionalChain(node.callee));
}

export function hasCallOrLookup(root: AnyNode): boolean {
  return nodesOf(root).some(
    (node) => node.type === 'CallExpression' || (node.type === 'MemberExpression' && lastNameOf(node) === undefined),
  );
}

/** A test of a value's type or membership that goes through the recorder, which so knows what it was about. */
export function isWatchedTest(node: AnyNode): boolean {
  if (node.type !== 'CallExpression' || node.callee.type !== 'MemberExpression' || node.callee.computed) return false;
  const plain = node.arguments.length > 0 && node.callee.object.type !== 'Super' && !inOptionalChain(node);
  return plain && [...TYPE_TESTS, 'includes', 'has'].includes(methodOf(node));
}

/** `age` for `patient.age`, and `lines.length` for `order.lines.length`. */
export function fieldNameOf(node: AnyNode): string | undefined {
  const name = lastNameOf(node);
  return name === 'length' && node.type === 'MemberExpression' ? `${lastNameOf(node.object)}.length` : name;
}

export function isConstant(node: AnyNode): boolean {
  return node.type === 'Literal' || (node.type === 'Identifier' && /^[A-Z][A-Z\d_]+$/.test(node.name));
}
