// Times the masker. Usage, after `npm run build`: node bench/mask.js CONVERSATIONS.jsonl.gz...
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { createMasker } from '../dist/mask/masker.js';
import { maskSettings } from '../dist/mask/settings.js';
import { exampleInteraction } from '../dist/record/decode.js';

const MIB = 1024 * 1024;
const masker = createMasker(maskSettings.parse({}));

/** Processor time, which other work on the machine disturbs less than it does the clock. */
function milliseconds(work) {
  const start = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

function report(name, items, mask) {
  const bytes = items.reduce((sum, item) => sum + Buffer.byteLength(JSON.stringify(item)), 0);
  const runs = Array.from({ length: 15 }, () => milliseconds(() => items.forEach(mask))).sort((a, b) => a - b);
  console.log(`${name}: ${((runs[7] / bytes) * 2048).toFixed(3)} ms per 2 KB`);
}

const lines = process.argv.slice(2).flatMap((file) =>
  String(gunzipSync(readFileSync(file)))
    .trim()
    .split('\n'),
);
const records = lines.map((line) => exampleInteraction(JSON.parse(line)));
if (records.length > 0) {
  report('whole conversations', records, masker.interaction);
  const replies = records.flatMap(({ earlier_turns }) => earlier_turns.map(({ output }) => output));
  report('single replies', replies, masker.json);
}

const repeated = (unit) => (size) => [{ first_name: 'Ann', phone: '5550134' }, unit.repeat(size / unit.length)];
const letters = (number) => String(number).replace(/\d/g, (digit) => 'abcdefghij'[digit]);
const hostile = {
  ...Object.fromEntries(
    ['1', '1 ', '1111 ', '1.', 'a@', 'GB12 ', 'eyJ-', 'phone 1234567 '].map((unit) => [
      `"${unit}" repeated`,
      repeated(unit),
    ]),
  ),
  'distinct people': (size) =>
    Array.from({ length: size / 42 }, (_, at) => ({ first_name: `N${letters(at)}`, phone: 9160000000 + at })),
};
for (const [name, make] of Object.entries(hostile)) {
  const times = [make(MIB / 4), make(MIB)].map((value) => milliseconds(() => masker.json(value)).toFixed(0));
  console.log(`${name}: ${times[0]} ms for 256 KiB, ${times[1]} ms for 1 MiB`);
}
