import { type Workpaper, workpaperPieces } from '../../engine/workpaper/workpaper.ts';

/** The file's bytes, for `<Download>`. */
export function workpaperBlob(paper: Workpaper): Blob {
  return new Blob([...workpaperPieces(paper)], { type: 'application/json' });
}
