import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';

const pages = ['README.md', ...readdirSync('docs').flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : []))];

/** A `#` or a pair of brackets in a code block is neither a heading nor a link. */
const withoutBlocks = (markdown: string): string => markdown.replace(/^ *```.*?^ *```/gms, '');

/** The anchors that GitHub gives a page's headings. A repeated one gets `-1`, `-2` and so on. */
function anchorsOf(markdown: string): string[] {
  const slugs = [...withoutBlocks(markdown).matchAll(/^#+ (.+)$/gm)].map(([, heading = '']) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  );
  return slugs.map((slug, index) => {
    const repeats = slugs.slice(0, index).filter((earlier) => earlier === slug).length;
    return repeats === 0 ? slug : `${slug}-${repeats}`;
  });
}

/** The targets of inline links, images and link definitions, less those that name a scheme. */
function relativeLinks(markdown: string): string[] {
  const prose = withoutBlocks(markdown).replace(/`[^`]*`/g, '');
  return [...prose.matchAll(/\]\(([^)\s]+)|^\[[^\]]+\]: +(\S+)/gm)]
    .map(([, inline, defined]) => inline ?? defined ?? '')
    .filter((target) => !/^[a-z][a-z\d+.-]*:/i.test(target));
}

function brokenLinks(page: string, markdown: string): string[] {
  return relativeLinks(markdown).filter((link) => {
    const [path, anchor] = link.split('#').map(decodeURIComponent);
    const file = path ? join(dirname(page), path) : page;
    if (path && !existsSync(file)) return true;
    return anchor !== undefined && !anchorsOf(path ? readFileSync(file, 'utf8') : markdown).includes(anchor);
  });
}

test.each(pages)('every relative link and anchor in %s resolves', (page) => {
  expect(brokenLinks(page, readFileSync(page, 'utf8'))).toEqual([]);
});

test('a missing file or heading is found, and code is passed over', () => {
  const markdown = [
    "## The `gate`'s rules",
    '```sh\n# comment\n[a](in-a-block.md)\n```',
    '[a](#the-gates-rules) [a](runbook.md#shadowevaldrift) [a](https://example.com/#x) `[a](in-code.md)`',
    '[a](gone.md) ![a](gone.png) [a](runbook.md#gone) [a](#comment)',
    '[name]: undefined.md',
  ].join('\n');
  expect(brokenLinks('docs/page.md', markdown)).toEqual([
    'gone.md',
    'gone.png',
    'runbook.md#gone',
    '#comment',
    'undefined.md',
  ]);
});

test("the path of one record names at most 20 files, and the table of folders names all of src's", () => {
  const [, folders, path] = readFileSync('docs/contributing.md', 'utf8').split(/^## (?:The folders|One record|Rules)/m);
  const files = [...path.matchAll(/^\|[^|]*\| `([^`]+)` \|/gm)].map(([, file]) => file);
  expect(files.filter((file) => !existsSync(`src/${file}`))).toEqual([]);
  expect(files.length).toSatisfy((count) => count > 0 && count <= 20);
  expect(readdirSync('src').filter((name) => name !== 'index.ts' && !folders.includes(`\`${name}\``))).toEqual([]);
});
