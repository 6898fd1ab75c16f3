import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { stringify } from 'yaml';
import { caseSchema } from '../../src/golden/case.ts';
import { cli } from '../support/cli.ts';
import { testMonitor } from '../support/monitor.ts';

export const golden = (id, more = {}) => caseSchema.parse({ id, query: `About ${id}`, forbidden: ['never'], ...more });

/** A config, its database and its folder of cases. */
export function project(settings = {}) {
  const monitor = testMonitor(settings);
  const { folder, store } = monitor;
  return {
    ...monitor,
    path: (name) => join(folder, name),
    cases: (...args) => cli(['cases', ...args], { cwd: folder }),
    accept(id, more = {}) {
      store.goldenCases.remove(id);
      store.goldenCases.insert(golden(id, more), { requestId: `r-${id}`, conversationId: null, subjectHash: null });
    },
    write(name, content) {
      const path = join(folder, name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, typeof content === 'string' ? content : stringify(content));
      return path;
    },
  };
}
