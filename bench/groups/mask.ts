import type { Interaction } from '../../dist/domain/interaction.js';
import type { Json } from '../../dist/domain/json.js';
import { createMasker } from '../../dist/mask/masker.js';
import { maskSettings } from '../../dist/mask/settings.js';
import { exampleInteraction } from '../../dist/record/decode.js';
import { type Group, median, type Row, scaled } from '../support/group.ts';
import { airlineLines, hasAirline, syntheticLines } from '../support/workload.ts';

const MIB = 1024 * 1024;

/** Processor time, which other work on the machine disturbs less than it does the clock. */
function milliseconds(work: () => unknown): number {
  const start = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

function typical<T>(name: string, items: T[], mask: (item: T) => unknown): Row {
  const bytes = items.reduce((sum, item) => sum + Buffer.byteLength(JSON.stringify(item)), 0);
  const time = median(Array.from({ length: scaled(5) }, () => milliseconds(() => items.forEach(mask))));
  return { INPUT: name, TIME: `${((time / bytes) * 2048).toFixed(3)} ms per 2 KB` };
}

function decode(line: string): Interaction {
  const record = exampleInteraction(JSON.parse(line));
  if ('invalid' in record) throw new Error(record.error);
  return record;
}

const letters = (number: number): string => String(number).replace(/\d/g, (digit) => 'abcdefghij'.charAt(+digit));

const HOSTILE: Record<string, (size: number) => Json> = {
  ...Object.fromEntries(
    ['1', '1 ', '1111 ', '1.', 'a@', 'GB12 ', 'eyJ-', 'phone 1234567 ', 'Иван ', 'a,b\n', '<dob>1</dob>'].map(
      (unit) => [
        `${JSON.stringify(unit)} repeated`,
        (size: number) => [{ first_name: 'Ann', phone: '5550134' }, unit.repeat(size / unit.length)],
      ],
    ),
  ),
  'distinct people': (size) =>
    Array.from({ length: size / 42 }, (_none, at) => ({ first_name: `N${letters(at)}`, phone: 9160000000 + at })),
};

export const mask: Group = {
  about: 'The masker alone, in processor time.',
  async run(report) {
    const masker = createMasker(maskSettings.parse({}));
    const whole = (record: Interaction): unknown => masker.interaction(record, {});
    report(typical('synthetic records', syntheticLines(1000).map(decode), whole));
    if (hasAirline()) {
      const records = airlineLines().map(decode);
      const replies = records.flatMap(({ earlier_turns }) => earlier_turns.map(({ output }) => output));
      report(
        typical('whole airline conversations', records, whole),
        typical('single airline replies', replies, masker.json),
      );
    }
    for (const [name, make] of Object.entries(HOSTILE)) {
      const [small, large] = [make(MIB / 4), make(MIB)].map((value) =>
        milliseconds(() => masker.json(value)).toFixed(0),
      );
      report({ INPUT: name, TIME: `${small} ms for 256 KiB, ${large} ms for 1 MiB` });
    }
  },
};
