import type { SatteriProcessorOptions } from '@astrojs/markdown-satteri';

type Plugin = NonNullable<SatteriProcessorOptions['hastPlugins']>[number];

/** Turns Markdown that was written for GitHub into the site's: its links, and markup that the CSP and a keyboard accept. */
export function manualMarkup(base: string): Plugin {
  return {
    name: 'manual-markup',
    element: {
      filter: ['a', 'pre', 'table', 'th', 'td'],
      visit(node, context) {
        const { href, style } = node.properties ?? {};
        if (typeof href === 'string') {
          const target = siteLink(href, base);
          if (target) context.setProperty(node, 'href', target);
          else context.replaceNode(node, { type: 'text', value: context.textContent(node) });
        }
        if (node.tagName === 'pre' || node.tagName === 'table') context.setProperty(node, 'tabIndex', 0);
        // Markdown gives every column a header, but an empty one tells a screen reader nothing.
        if (node.tagName === 'th' && context.textContent(node).trim() === '') context.setField(node, 'tagName', 'td');
        if (typeof style === 'string') {
          context.setProperty(node, 'style', null);
          if (style.includes('right')) context.setProperty(node, 'className', ['number']);
        }
      },
    },
  };
}

/** Undefined for a file of the repository that the site cannot link to. */
function siteLink(href: string, base: string): string | undefined {
  if (/^(#|[a-z]+:)/.test(href)) return href;
  if (href.startsWith('/')) return base + href.slice(1);
  const [, page, hash = ''] = /^(?:\.\/)?([\w-]+)\.md(#.*)?$/.exec(href) ?? [];
  if (page) return `${base}manual/${page}/${hash}`;
  const repository = process.env.SITE_REPOSITORY;
  return repository && new URL(href, `${repository}/blob/HEAD/content/docs/`).href;
}
