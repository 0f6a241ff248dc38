import { isObject, own } from '../input/json.ts';
import { quote } from '../input/wording.ts';
import type { Finding } from '../workpaper/integrity.ts';

/** Equal as canonical JSON, in which a member that is undefined is not there. */
function agrees(stored: unknown, replayed: unknown): boolean {
  if (stored === replayed) return true;
  if (Array.isArray(replayed)) {
    return (
      Array.isArray(stored) && stored.length === replayed.length && replayed.every((item, i) => agrees(stored[i], item))
    );
  }
  if (!isObject(stored) || !isObject(replayed)) return false;
  for (const key in replayed) if (!agrees(stored[key], replayed[key])) return false;
  for (const key in stored) if (!Object.hasOwn(replayed, key)) return false;
  return true;
}

/** One finding for each member of `field` in which the file and the replay differ. */
export function differences(stored: unknown, replayed: unknown, field: string, entry?: number): Finding[] {
  if (agrees(stored, replayed)) return [];
  if (!isObject(stored) || !isObject(replayed)) {
    const message = `The file says ${quote(stored)}; running it again gives ${quote(replayed)}.`;
    return [{ check: 'reproduced', entry, field, message }];
  }
  const keys = new Set([...Object.keys(replayed), ...Object.keys(stored)]);
  return [...keys].flatMap((key) => differences(own(stored, key), own(replayed, key), `${field}.${key}`, entry));
}
