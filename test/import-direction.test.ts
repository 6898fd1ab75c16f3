import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from './support/monitor.ts';

test.each([
  ['store/a.ts', "import { x } from '../domain/x.ts';", 0],
  ['domain/a.ts', "import { x } from '../store/x.ts';", 1],
  ['stats/a.ts', "await import('../domain/x.ts');", 1],
  ['store/a.ts', 'const text = raw as Masked<string>;', 1],
  ['utils/a.ts', '', 1],
])('%s with %j exits %i', (file, source, status) => {
  const root = scratch();
  mkdirSync(dirname(join(root, file)));
  writeFileSync(join(root, file), source);
  expect(spawnSync(process.execPath, ['.ci/import-direction.js', root]).status).toBe(status);
});
