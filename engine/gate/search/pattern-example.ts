// Guesses at text that a regular expression would match. It never runs the pattern, which a candidate wrote.

const TOKEN = /\[(?:\\.|[^\]\\])*\]|\\[pPu]\{[^}]*\}|\\.|\((?:\?<?[=!]|\?<\w+>|\?:)?|\{\d+(?:,\d*)?\}\??|[*+?]\??|./gsu;
const CLASSES: Record<string, string> = {
  d: '1',
  D: 'a',
  w: 'a',
  W: '-',
  s: ' ',
  S: 'a',
  n: '\n',
  t: '\t',
  b: '',
  B: '',
  p: 'a',
};
const MOST_EXAMPLES = 8;
const MOST_REPEATS = 200;

export function examplesMatching(pattern: string): string[] {
  const tokens = (pattern.slice(0, 500).match(TOKEN) ?? []).reverse();

  function alternatives(): string[] {
    const found: string[] = [];
    let texts = [''];
    for (let token = tokens.pop(); token !== undefined && token !== ')'; token = tokens.pop()) {
      if (token === '|') {
        found.push(...texts);
        texts = [''];
      } else {
        const parts = repeated(atom(token));
        const joined = parts.flatMap((part) => texts.map((text) => (text + part).slice(0, 2000)));
        texts = joined.slice(0, MOST_EXAMPLES);
      }
    }
    return [...found, ...texts];
  }

  function atom(token: string): string[] {
    if (token.startsWith('(')) {
      const inner = alternatives();
      return /[=!]$/.test(token) ? [''] : inner;
    }
    if (token.startsWith('[^'))
      return [['a', 'Z', '1', '-', '~'].find((one) => !token.includes(one)) ?? 'é'].concat('~');
    if (token.startsWith('['))
      return atom(/\\[pPu]\{[^}]*\}|\\.|./su.exec(token.slice(1))?.[0].replace(/^[(.^$[]/, '\\$&') ?? '');
    if (token.startsWith('\\')) return [CLASSES[token[1] ?? ''] ?? token.slice(1)];
    return [token === '.' ? 'a' : token.replace(/^[$^]$/, '')];
  }

  function repeated(parts: string[]): string[] {
    const [, sign, least] = /^(?:([*+?])|\{(\d+).*\})\??$/.exec(tokens.at(-1) ?? '') ?? [];
    if (!sign && !least) return parts;
    tokens.pop();
    if (sign) return sign === '+' ? parts : [...parts, ''];
    return parts.map((part) => part.repeat(Math.min(Number(least), MOST_REPEATS)));
  }

  return [...new Set(alternatives())].slice(0, MOST_EXAMPLES);
}
