import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../support/monitor.ts';
import { dataFile } from './support/index.ts';

test('Getting started runs word for word, and prints what it shows', () => {
  const page = readFileSync('docs/getting-started.md', 'utf8');
  const blocks = (language) =>
    [...page.matchAll(new RegExp(`\`\`\`${language}\\n(.*?)\`\`\``, 'gs'))].map(([, text]) => text);
  // The first two install the clone, which is done, and start the demo, which waits for Ctrl-C.
  const script = blocks('sh')
    .slice(2)
    .join('')
    .replace(/^(.*?) +# exits 1$/gm, 'if $1; then exit 9; else test $? = 1; fi');
  const clone = join(scratch(), 'shadoweval');
  mkdirSync(clone);
  for (const part of ['dist', 'package.json']) symlinkSync(resolve(part), join(clone, part));

  const env = { ...process.env, SHADOWEVAL_DATA: dataFile('.'), USER: 'tester' };
  const { status, stdout, stderr } = spawnSync('bash', ['-ec', script], { cwd: clone, env, encoding: 'utf8' });
  expect(status, stderr).toBe(0);
  expect(blocks('text').length).toBeGreaterThan(3);
  for (const shown of blocks('text')) expect(stdout).toContain(shown.trimEnd());
});
