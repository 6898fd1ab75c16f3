/** JSON, as text, that readers tend to trip over. */
const AWKWARD = [
  ...['null', 'true', '-0', '1e999', '-1', '0.5', '12345678901234567890', '1e18', '[]', '{}', '[null]', '[[]]', '""'],
  ...['"\\ud800"', '"\\u0000"', '"__proto__"', '"constructor"', '"2027-13-45T99:99"', '"+275760-09-14T00:00:00Z"'],
  ...[
    '{"__proto__":{"a":1}}',
    '{"toString":1,"valueOf":1}',
    '{"length":1e9}',
    '"{\\"a\\":"',
    '"9999999999999999999999"',
  ],
  `${'['.repeat(10_000)}${']'.repeat(10_000)}`,
  `${'{"a":'.repeat(3000)}1${'}'.repeat(3000)}`,
  `"${'['.repeat(10_000)}${']'.repeat(10_000)}"`,
  ...['a@', '1 ', '\\"', 'я.', '$1,'].map((part) => `"${part.repeat(4000)}"`),
];
const MARKS = [
  '"',
  '\\',
  ',',
  ';',
  '\t',
  '\n',
  '\r',
  '{',
  '}',
  '[',
  ']',
  '\0',
  '\xff',
  '\xef\xbb\xbf',
  '\xff\xff\xff\x7f',
];
const HOLE = '@@hole@@';

/** Seeded damage to well-formed input. */
export function mutator(random: () => number) {
  const below = (limit: number) => Math.floor(random() * limit);
  const pick = <T>(items: T[]): T => items[below(items.length)];

  function once(input: Buffer): Buffer {
    // Headers are short, and decide the most.
    const at = below(below(4) === 0 ? Math.min(16, input.length) : input.length);
    const [head, tail] = [input.subarray(0, at), input.subarray(at)];
    const edits = [
      () => [head],
      () => [head, tail.subarray(1 + below(20))],
      () => [head, Buffer.of(below(256)), tail.subarray(1)],
      () => [head, Buffer.of(tail[0] ^ (1 << below(8))), tail.subarray(1)],
      () => [head, Buffer.from(pick(MARKS), 'latin1'), tail],
      () => [head, ...Array(1 + below(500)).fill(tail.subarray(0, 1 + below(20))), tail],
    ];
    return Buffer.concat(pick(edits)());
  }

  const bytes = (input: Buffer | string): Buffer => (below(2) ? once(Buffer.from(input)) : once(bytes(input)));

  /** Valid JSON with one value of the wrong kind, which reaches deeper than broken bytes do. */
  function reshape(value: unknown): string {
    let nodes = 0;
    const count = (_key: string, item: unknown) => (nodes++ === chosen ? HOLE : item);
    let chosen = -1;
    JSON.stringify(value, count);
    [chosen, nodes] = [below(nodes), 0];
    return JSON.stringify(value, count).replace(`"${HOLE}"`, () => pick(AWKWARD));
  }

  const json = (value: unknown): Buffer => (below(2) ? Buffer.from(reshape(value)) : bytes(JSON.stringify(value)));
  return { pick, bytes, reshape, json };
}
