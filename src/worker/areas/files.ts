// Opens a reader's file as text, for an editor.
export { readFile } from '../read-file.ts';
