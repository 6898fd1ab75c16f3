// `npm run bench` runs every group, and `npm run bench -- NAME...` runs the named ones.
import { cpus, totalmem } from 'node:os';
import { table } from '../dist/cli/terminal.js';
import { consoleViews } from './groups/console.ts';
import { gate } from './groups/gate.ts';
import { http } from './groups/http.ts';
import { kafka } from './groups/kafka.ts';
import { mask } from './groups/mask.ts';
import { replay } from './groups/replay.ts';
import { watch } from './groups/watch.ts';
import type { Group } from './support/group.ts';

const GROUPS: Record<string, Group> = { replay, http, kafka, mask, watch, gate, console: consoleViews };

const named = process.argv.slice(2);
const unknown = named.find((name) => !Object.hasOwn(GROUPS, name));
if (unknown !== undefined) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${Object.keys(GROUPS).join(', ')}.`);
  process.exit(2);
}

console.log(`${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}`);
for (const [name, group] of Object.entries(GROUPS)) {
  if (named.length > 0 && !named.includes(name)) continue;
  console.log(`\n${name}: ${group.about}`);
  const rows = await group.run();
  console.log(table(Object.keys(rows[0] ?? {}), rows.map(Object.values)));
}
