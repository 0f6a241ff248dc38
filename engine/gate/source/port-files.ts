// A port may be a file inside the candidate. The gate stands in for it, so a change to it would go unseen by any probe.
import { own } from '../../input/json.ts';
import type { Candidate } from '../candidate.ts';
import type { Contract } from '../contract.ts';
import type { Reason } from '../reasons.ts';
import { importsIn, toJavaScript } from './program.ts';
import { filesMeant, isRelative } from './resolve.ts';

export interface PortFiles {
  reasons: Reason[];
  read: string[];
}

/** Holds each such file, and all that it imports, against the baseline's digests. */
export async function checkPortFiles(
  candidate: Candidate,
  contract: Contract,
  baseline?: Candidate['files'],
): Promise<PortFiles> {
  const ports = contract.modules.filter(isRelative);
  if (!baseline) return { reasons: ports.map((name) => ({ code: 'port_unchecked', name })), read: [] };
  // Resolved in both, so that a file which was removed, or added to shadow another, counts as a change.
  const meant = (specifier: string, importer: string) =>
    [candidate.files, baseline].flatMap((files) => filesMeant(specifier, importer, files));
  const reasons: Reason[] = ports
    .filter((name) => !meant(name, '')[0])
    .map((name) => ({ code: 'port_unchecked', name }));
  const read: string[] = [];
  const files = new Set(ports.flatMap((name) => meant(name, '')));
  for (const file of files) {
    if (own(candidate.files, file) !== own(baseline, file)) {
      reasons.push({ code: 'port_changed', name: file });
      continue;
    }
    read.push(file);
    try {
      for (const { source } of importsIn(await toJavaScript(file, own(candidate.sources, file) ?? ''))) {
        if (source?.type !== 'Literal') reasons.push({ code: 'port_unchecked', name: file });
        else if (isRelative(String(source.value)))
          for (const next of meant(String(source.value), file)) files.add(next);
      }
    } catch {
      reasons.push({ code: 'port_unchecked', name: file });
    }
  }
  return { reasons, read };
}
