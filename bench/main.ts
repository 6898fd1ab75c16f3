// `npm run bench` runs every group, and `npm run bench -- NAME...` runs the named ones. `--quick` only tries them out.
import { cpus, loadavg, totalmem } from 'node:os';
import { messageOf } from '../dist/domain/errors.js';
import { consoleViews } from './groups/console.ts';
import { gate } from './groups/gate.ts';
import { graders } from './groups/graders.ts';
import { http } from './groups/http.ts';
import { idle } from './groups/idle.ts';
import { judge } from './groups/judge.ts';
import { kafka } from './groups/kafka.ts';
import { latency } from './groups/latency.ts';
import { mask } from './groups/mask.ts';
import { otlp } from './groups/otlp.ts';
import { replay } from './groups/replay.ts';
import { scaling } from './groups/scaling.ts';
import { watch } from './groups/watch.ts';
import { type Group, QUICK, type Report, seconds } from './support/group.ts';

/** `idle` and `console` come before the groups that add to the database of a million records. */
const GROUPS: Record<string, Group> = {
  idle,
  console: consoleViews,
  http,
  kafka,
  replay,
  graders,
  otlp,
  gate,
  latency,
  judge,
  scaling,
  watch,
  mask,
};

/** Prints rows as Markdown, and starts a new table whenever the columns change. */
function tablePrinter(): Report {
  const line = (cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  let heading = '';
  return (...rows) => {
    for (const row of rows) {
      const columns = Object.keys(row);
      if (line(columns) !== heading) console.log(`\n${line(columns)}\n${'|---'.repeat(columns.length)}|`);
      heading = line(columns);
      console.log(line(Object.values(row)));
    }
  };
}

const named = process.argv.slice(2).filter((argument) => argument !== '--quick');
const unknown = named.find((name) => !Object.hasOwn(GROUPS, name));
if (unknown !== undefined) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${Object.keys(GROUPS).join(', ')}.`);
  process.exit(2);
}

// Gigabytes of scratch files are removed on exit, which a signal would skip.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));

console.log(`${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}`);
if (QUICK) console.log('\nThe loads, and the million, are cut to a tenth: run without --quick for figures to keep.');
for (const [name, group] of Object.entries(GROUPS)) {
  if (named.length > 0 && !named.includes(name)) continue;
  console.log(`\n## ${name}\n\n${group.about.replace(/\n +/g, '\n')}`);
  const took = await seconds(() =>
    group.run(tablePrinter()).catch((error) => {
      console.log(`\nThis group failed: ${messageOf(error)}`);
      process.exitCode = 1;
    }),
  );
  console.log(`\nIt took ${took.toFixed(0)} s, and ended at a load of ${loadavg()[0]?.toFixed(1)}.`);
}
