import type { APIRoute } from 'astro';
import { workpaperText } from '../../../engine/workpaper/workpaper.ts';
import { published } from '../../evidence/papers.ts';

export async function getStaticPaths() {
  return [...(await published()).papers].map(([name, paper]) => ({ params: { name }, props: { paper } }));
}

export const GET: APIRoute = ({ props }) => new Response(workpaperText(props.paper));
