// A scenario that is dropped with its recording is rehearsed here, and its workpaper is then shown like any other.
import { readDocument } from '../../engine/input/document.ts';
import { mistake } from '../../engine/input/error.ts';
import { declaredKind } from '../../engine/input/kinds.ts';
import type { Source } from '../../engine/input/source.ts';
import { quote } from '../../engine/input/wording.ts';
import type { Recordings } from '../../engine/jev/recording.ts';
import { workpaperOf } from '../../engine/rehearsal/evidence.ts';
import { rehearse } from '../../engine/rehearsal/rehearse.ts';
import { loadScenario } from '../../engine/rehearsal/scenario.ts';
import type { Shelf } from '../../engine/rehearsal/shelf.ts';
import type { Workpaper } from '../../engine/workpaper/workpaper.ts';
import { bundledNames, siteShelf } from '../site/shelf.ts';

/** Undefined when none of `sources` is a scenario. Its policy may be among them. */
export async function rehearseDropped(
  sources: readonly Source[],
  recordings: () => Promise<Recordings>,
): Promise<Workpaper | undefined> {
  const shelf: Shelf = {
    recordings,
    async policy(reference) {
      if (bundledNames('policies').includes(reference)) return siteShelf.policy(reference);
      const dropped = sources.find(({ name }) => name === reference.split(/[/\\]/).at(-1));
      if (dropped) return dropped;
      throw mistake([], `drop ${quote(reference)} together with the scenario and its recording`);
    },
  };
  for (const source of sources.filter(({ text }) => text.includes('scenario/v1'))) {
    const scenario = await readDocument(source, (value) =>
      declaredKind(value) === 'scenario' ? loadScenario(value, shelf) : undefined,
    );
    if (scenario) return workpaperOf((await rehearse(scenario, shelf)).run);
  }
}
