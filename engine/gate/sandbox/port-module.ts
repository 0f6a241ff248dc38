import type { Contract } from '../contract.ts';
import { RECORDER } from '../source/instrument.ts';
import { portModuleName } from '../source/program.ts';

interface Tree {
  call: [index: number, async: boolean] | null;
  members: [name: string, tree: Tree][];
}

/** The modules that stand in for a contract's ports, by their names in the sandbox. */
export function portModules({ modules, ports }: Contract): [name: string, code: string][] {
  return modules.flatMap((module, at): [string, string][] => {
    const root: Tree = { call: null, members: [] };
    ports.forEach((port, index) => {
      if (port.module === module) port.path.reduce(memberOf, root).call = [index, port.async];
    });
    const names = root.members.map(([name]) => JSON.stringify(name));
    const whole = `import { port } from "${RECORDER}"; export const whole = port("", ${JSON.stringify(root)});`;
    const exports = names.map((name, i) => `const m${i} = whole[${name}]; export { m${i} as ${name} };`);
    const fallback = names.includes('"default"') ? 'export default whole.default;' : '';
    return [
      [portModuleName(at, true), whole + fallback],
      [portModuleName(at), `import { whole } from "${portModuleName(at, true)}"; ${exports.join(' ')}`],
    ];
  });
}

function memberOf(tree: Tree, name: string): Tree {
  const known = tree.members.find(([other]) => other === name)?.[1];
  if (known) return known;
  const member: Tree = { call: null, members: [] };
  tree.members.push([name, member]);
  return member;
}
