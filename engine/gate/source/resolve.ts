// Relative imports, as Node, TypeScript and bundlers resolve them. Where those would disagree, so might production.

export function isRelative(specifier: string): boolean {
  return /^\.\.?(\/|$)/.test(specifier);
}

const EXTENSIONS = ['.ts', '.js', '.mts', '.mjs', '.json'];

/** The files that `specifier` could mean from `importer`; more than one makes the import ambiguous. */
export function filesMeant(specifier: string, importer: string, files: Record<string, string>): string[] {
  const parts = importer.split('/').slice(0, -1);
  for (const part of specifier.split('/')) {
    if (part === '..' && parts.pop() === undefined) return [];
    if (!['..', '.', ''].includes(part)) parts.push(part);
  }
  const path = parts.join('/');
  const present = (paths: string[]) => [...new Set(paths)].filter((file) => Object.hasOwn(files, file));
  const tiers = [
    [path, path.replace(/\.(m?)js$/, '.$1ts')],
    EXTENSIONS.map((extension) => path + extension),
    EXTENSIONS.map((extension) => [...parts, `index${extension}`].join('/')),
  ];
  return tiers.map(present).find((found) => found.length > 0) ?? [];
}
