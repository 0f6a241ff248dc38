// From a folder to the modules that run: everything that the entry imports, with types stripped and ports cut off.
import type { AnyNode } from 'acorn';
import MagicString from 'magic-string';
import { messageOf } from '../../input/error.ts';
import { own } from '../../input/json.ts';
import { LIMITS } from '../../input/limits.ts';
import type { Candidate } from '../candidate.ts';
import type { Contract } from '../contract.ts';
import type { Code, Reason } from '../reasons.ts';
import { filesMeant, isRelative } from './resolve.ts';
import { lineOf, nodesOf, onSameLines, parseModule } from './syntax.ts';

export interface Module {
  file: string;
  /** JavaScript, each line where it was, with every import naming its target in the sandbox. */
  code: string;
}

export interface Program {
  entry: string;
  modules: Module[];
  /** Every file that was read to build it. */
  read: string[];
  /** Why it cannot be run. */
  faults: Reason[];
}

/** Names in the sandbox. No import that a candidate writes is passed on as it stands, so none can reach the gate's own. */
export const moduleName = (file: string) => `/${file}`;
export const portModuleName = (index: number, whole = false) => `port:${index}${whole ? ':whole' : ''}`;

export async function buildProgram(candidate: Candidate, contract: Contract): Promise<Program> {
  const entries = filesMeant(contract.entry.module, '', candidate.files);
  const [entry = ''] = entries;
  const program: Program = { entry, modules: [], read: [], faults: [] };
  if (entries.length !== 1) {
    program.faults.push({ code: entry ? 'ambiguous_import' : 'entry_missing', name: contract.entry.module });
    return program;
  }
  const portFiles = contract.modules.map((name) => (isRelative(name) ? filesMeant(name, '', candidate.files) : []));
  const wanted = new Set([entry]);
  let size = 0;
  for (const file of wanted) {
    const text = own(candidate.sources, file) ?? '';
    program.read.push(file);
    size += text.length;
    if (size > LIMITS.sourceCharacters) {
      program.faults.push({ code: 'source_too_large', name: file });
      break;
    }
    try {
      const link = linker({ file, candidate, contract, portFiles, wanted, faults: program.faults });
      program.modules.push({ file, code: link(await toJavaScript(file, text)) });
    } catch (error) {
      program.faults.push(syntaxFault(file, error));
    }
  }
  return program;
}

export async function toJavaScript(file: string, text: string): Promise<string> {
  if (file.endsWith('.json')) {
    JSON.parse(text);
    return `export default JSON.parse(${JSON.stringify(text)});`;
  }
  const code = text.replace(/^#!.*/, '');
  if (!file.endsWith('ts')) return code;
  const { transform } = await import('sucrase');
  const strip = (typed: string) => transform(typed, { transforms: ['typescript'], disableESTransforms: true }).code;
  const stripped = strip(code);
  // Sucrase drops a namespace, with any code in it. Respelt, the keyword is a syntax error and any other use is not.
  const respelt = code.replace(/(?<!declare +)\b(namespace|module)(?=\s+[\w$/]|\/\*)/g, '$1_');
  try {
    if (respelt !== code) strip(respelt);
  } catch (error) {
    throw Object.assign(error as Error, { message: 'a TypeScript namespace cannot be run; use a module' });
  }
  return stripped;
}

function syntaxFault(file: string, error: unknown): Reason {
  const line = (error as { loc?: { line: number } }).loc?.line ?? 1;
  return { code: 'syntax_error', file, line, detail: messageOf(error).replace(/ \(\d+:\d+\)$/, '') };
}

type Import = Extract<AnyNode, { source?: unknown }>;

export function importsIn(code: string): Import[] {
  return nodesOf(parseModule(code)).filter((node): node is Import => 'source' in node && node.source != null);
}

interface Linking {
  file: string;
  candidate: Candidate;
  contract: Contract;
  /** By the contract's modules: the files that each stands for. */
  portFiles: string[][];
  wanted: Set<string>;
  faults: Reason[];
}

function linker({ file, candidate, contract, portFiles, wanted, faults }: Linking): (code: string) => string {
  return (code) => {
    const edited = new MagicString(code);
    const replace = (start: number, end: number, text: string) =>
      edited.update(start, end, onSameLines(code.slice(start, end), text));

    for (const node of importsIn(code)) {
      const fault = (code: Code, name?: string) =>
        faults.push({ code, name: name?.toWellFormed(), file, line: lineOf(node) });
      const source = node.source as AnyNode;
      if (source.type !== 'Literal' || typeof source.value !== 'string') {
        fault('computed_import');
        continue;
      }
      const dynamic = node.type === 'ImportExpression';
      // Up to the end of the statement, to drop `with { type: 'json' }`.
      const point = (name: string, after = '') =>
        replace(source.start, node.end, `${JSON.stringify(name)}${dynamic ? ')' : ';'}${after}`);
      const specifier = source.value;
      const meant = isRelative(specifier) ? filesMeant(specifier, file, candidate.files) : [];
      const [target = ''] = meant;
      const port = target
        ? portFiles.findIndex((files) => files.includes(target))
        : contract.modules.indexOf(specifier);
      if (meant.length > 1) fault('ambiguous_import', specifier);
      else if (port !== -1) {
        const exports = contract.ports
          .filter(({ module }) => module === contract.modules[port])
          .map(({ path }) => path[0]);
        for (const name of namesTaken(node)) if (!exports.includes(name)) fault('undeclared_member', name);
        // A real namespace gives undefined for a name that it lacks, and nobody would hear of it.
        const whole = wholeTaken(node);
        if (whole) replace(node.start, source.start, whole);
        point(portModuleName(port, dynamic || whole !== undefined), dynamic ? '.then((port) => port.whole)' : '');
      } else if (target) {
        wanted.add(target);
        point(moduleName(target));
      } else fault('unknown_import', specifier);
    }
    return edited.toString();
  };
}

const nameOf = (node: AnyNode) =>
  node.type === 'Identifier' ? node.name : String((node as { value?: unknown }).value);

function namesTaken(node: Import): string[] {
  if (!('specifiers' in node)) return [];
  return node.specifiers.flatMap((specifier) => {
    if (specifier.type === 'ImportNamespaceSpecifier') return [];
    if (specifier.type === 'ImportDefaultSpecifier') return ['default'];
    return [nameOf(specifier.type === 'ImportSpecifier' ? specifier.imported : specifier.local)];
  });
}

/** For `import * as` and `export * as`: the same statement up to its source, taking the watched stand-in. */
function wholeTaken(node: Import): string | undefined {
  if (node.type === 'ExportAllDeclaration' && node.exported) {
    return `export { whole as ${JSON.stringify(nameOf(node.exported))} } from `;
  }
  if (node.type !== 'ImportDeclaration' || node.specifiers.at(-1)?.type !== 'ImportNamespaceSpecifier')
    return undefined;
  const names = node.specifiers.map(
    ({ type, local }) => `${type === 'ImportDefaultSpecifier' ? 'default' : 'whole'} as ${local.name}`,
  );
  return `import { ${names.join(', ')} } from `;
}
