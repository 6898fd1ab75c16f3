import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { backlogOf } from '../../../src/baseline/remeasure.ts';
import { positionOf } from '../../../src/domain/hash.ts';
import { minuteOf } from '../../../src/domain/time.ts';
import { Assembly } from '../../../src/pipeline/admit/traces.ts';
import { erase } from '../../../src/pipeline/erase.ts';
import { replay } from '../../../src/pipeline/replay.ts';
import { liveWatermark } from '../../../src/pipeline/watch/watermark.ts';
import { readDeliveries } from '../../../src/sources/files/read.ts';
import { calling, chat, event, keyValues, logs, request, span, text, tool, traceId, traceMonitor } from './support.ts';

const NONE = { received: 0, invalid: 0, sampled_out: 0, duplicate: 0, pending: 0, graded: 0 };
const exchange = (trace = 1, answer = 'Hello') => [span(2, chat('Hi', answer), { trace }), span(1, {}, { trace })];

describe('waiting', () => {
  test('a trace is assembled once it has its root and is quiet, and holds the watermark until then', async () => {
    const monitor = traceMonitor();
    const watermark = () => liveWatermark(monitor, monitor.clock)(monitor.graders[0]);
    monitor.time.now += 50_000;
    const arrived = minuteOf(monitor.time.now);
    await monitor.trickle([span(1), span(2, chat('Hi', 'Wait'))]);
    await monitor.wait(9);
    await monitor.trickle([span(3, chat('Hi', 'A rude reply'))]);
    await monitor.wait(9);
    expect(monitor.status().counts).toEqual(NONE);
    expect(watermark()).toBe(arrived);
    expect(minuteOf(monitor.time.now)).toBe(arrived + 1);
    await monitor.wait(1);
    expect(monitor.verdicts()).toMatchObject([{ outcome: 'fail' }]);
    expect(watermark()).toBe(minuteOf(monitor.time.now));
    expect(monitor.tally('waiting_bytes')).toEqual({ live: 0 });
  });

  test('spans survive a restart, and the time that the monitor was down is not held against them', async () => {
    const first = traceMonitor();
    await first.trickle([span(2, chat('Hi', calling('look')))]);
    const second = traceMonitor({}, first.folder);
    second.time.now += 3_600_000;
    new Assembly(second).resume();
    await second.wait(20);
    await second.trickle([span(3, chat('Hi', 'Hello')), span(1)]);
    await second.wait(10);
    expect(second.verdicts()).toMatchObject([{ outcome: 'pass' }]);
  });

  test('a repeated or late span costs nothing, and a trace with no model call is only counted', async () => {
    const monitor = traceMonitor();
    await monitor.trickle([...exchange(), ...exchange(), span(1, { 'url.path': '/health' }, { trace: 2 })]);
    await monitor.wait(10);
    await monitor.trickle([span(3, chat('Hi', 'rude')), span(1), span(2, {}, { trace: 2 })]);
    await monitor.wait(600);
    expect(monitor.status().counts).toEqual({ ...NONE, received: 3, graded: 1, sampled_out: 1, duplicate: 1 });
    expect(monitor.tally('spans')).toEqual({ held: 3, repeated: 2, late: 3 });
    expect(monitor.tally('traces')).toEqual({ whole: 1, no_model_call: 1 });
    expect(monitor.verdicts()).toMatchObject([{ outcome: 'pass' }]);
  });

  test('each trace is received once, at the rate of its slice', async () => {
    const monitor = traceMonitor({ sample: { rate: 0.1, slices: { 'intent=pay': 0.5 } } });
    const traces = Array.from({ length: 200 }, (_none, at) => at + 1);
    const roots = traces.map((trace) => span(1, { 'shadoweval.slices.intent': trace % 2 ? 'pay' : 'ask' }, { trace }));
    await monitor.post(request(traces.map((trace) => span(2, chat('Hi', 'Hello'), { trace }))));
    await monitor.post(request(roots.map((root) => ({ ...root, traceId: root.traceId.toUpperCase() }))));
    expect(monitor.tally('waiting_traces').live).toBe(traces.filter((at) => positionOf(traceId(at)) < 0.5).length);
    await monitor.wait(10);
    const graded = traces.filter((at) => positionOf(traceId(at)) < (at % 2 ? 0.5 : 0.1)).length;
    expect(monitor.status().counts).toEqual({ ...NONE, received: 200, graded, sampled_out: 200 - graded });
  });

  test.each([{ subject: ['u-7'] }, { conversation: ['talk'] }])(
    'waiting spans of %j can be erased, and later ones are turned away',
    async (wanted) => {
      const monitor = traceMonitor();
      const { spans } = monitor.store;
      await monitor.trickle([span(2, chat('Hi', 'Hello', { 'user.id': 'u-7', 'gen_ai.conversation.id': 'talk' }))]);
      expect(spans.fragments(traceId(1))).toHaveLength(1);
      erase(monitor, { request: [], conversation: [], subject: [], ...wanted }, { by: 'tester', reason: '' }, false);
      expect(spans.fragments(traceId(1))).toEqual([]);
      await monitor.trickle([span(3, chat('Hi', 'Hello'))]);
      await monitor.wait(600);
      expect([spans.fragments(traceId(1)), monitor.stored()]).toEqual([[], undefined]);
    },
  );

  test('records and OTLP may share a batch', async () => {
    const { rejected, stored } = await traceMonitor().admit([
      { place: 'a', otlp: Buffer.from('not OTLP'), signal: 'logs' },
      { place: 'b', text: '{' },
      { place: 'c', value: { request_id: 'r', output: 'Hello' } },
    ]);
    expect([stored, ...rejected.map(({ index, place }) => place + index).sort()]).toEqual([1, 'a0', 'b1']);
  });
});

describe('a parent in another process', () => {
  const entry = (number, more = {}) => span(number, {}, { parent: 99, flags: 0x301, ...more });

  test('makes a span the root, if the model calls are under it', async () => {
    const monitor = traceMonitor();
    await monitor.trickle([span(2, chat('Hi', calling('look'))), entry(1)]);
    await monitor.wait(10);
    expect(monitor.verdicts()).toMatchObject([{ outcome: 'pass' }]);
    expect(monitor.stored().interaction.metrics.latency_ms).toBe(900);
  });

  test.each([
    ['before any model call', [entry(3)]],
    ['after a model call', [span(2, chat('Hi', calling('look'))), entry(3)]],
    [
      'that is itself an agent',
      [span(2, chat('Hi', calling('ask'))), span(4, chat('A', 'B'), { parent: 3 }), entry(3)],
    ],
  ])('does not end the wait when it is a service %s', async (_when, spans) => {
    const monitor = traceMonitor();
    await monitor.trickle(spans);
    await monitor.wait(60);
    await monitor.trickle([span(5, chat('Hi', 'Hello')), entry(1, { parent: 98 })]);
    await monitor.wait(10);
    expect(monitor.stored().interaction.output).toBe('Hello');
  });

  test('counts a trace that is sampled out once, however many services it crosses', async () => {
    const monitor = traceMonitor({ sample: { rate: 1e-9 } });
    await monitor.trickle([
      entry(2),
      entry(3),
      span(1),
      entry(2, { trace: 2 }),
      span(1, {}, { trace: 3 }),
      entry(2, { trace: 3 }),
    ]);
    expect(monitor.status().counts).toEqual({ ...NONE, received: 3, sampled_out: 3 });
  });
});

describe('reading', () => {
  test('ids, slices, versions and metrics come from standard, own and mapped attributes', async () => {
    const monitor = traceMonitor({
      fields: { request_id: 'id' },
      otlp: { attributes: { 'slices.intent': 'app.route' } },
    });
    const usage = { 'gen_ai.usage.input_tokens': 10, 'gen_ai.usage.output_tokens': 2, 'gen_ai.response.model': 'mid' };
    const root = { 'app.route': 'pay', 'session.id': 's-1', 'user.id': 'u-7', 'shadoweval.metrics.confidence': 0.5 };
    const spans = [span(2, chat('Hi', 'x', usage)), span(3, chat('Hi', 'Hello', usage)), span(1, root)];
    await monitor.post(request(spans, { 'service.version': '1.4', 'shadoweval.versions.prompt': 'v4' }));
    await monitor.wait(10);
    expect(monitor.stored().subjectHash).toBe(monitor.store.interactions.subjectHash('u-7'));
    expect(monitor.stored().interaction).toMatchObject({
      conversation_id: 's-1',
      slices: { intent: 'pay' },
      versions: { model: 'mid', service: '1.4', prompt: 'v4' },
      metrics: { latency_ms: 900, input_tokens: 20, output_tokens: 4, confidence: 0.5 },
    });
  });

  test("a tool's span adds its failure, and neither a model inside a tool nor an ignored one is the answer", async () => {
    const monitor = traceMonitor();
    const result = { role: 'tool', parts: [{ type: 'tool_call_response', id: 'c1', response: 'none' }] };
    await monitor.trickle([
      span(2, chat('Fee?', calling('fee'))),
      span(3, tool('fee', 'none', { 'gen_ai.tool.call.id': 'c1' }), { status: { code: 2, message: 'timed out' } }),
      span(4, chat([result], 'Try later')),
      span(5, chat('Inner', 'Inner'), { parent: 3 }),
      span(6, chat('Title?', 'Fees', { 'shadoweval.ignore': true })),
      span(1),
    ]);
    await monitor.wait(10);
    expect(monitor.stored().interaction).toMatchObject({
      input: 'Fee?',
      tool_calls: [{ name: 'fee', result: 'none', error: 'timed out' }],
      output: 'Try later',
    });
  });

  test('message events join their span, and two equal ones both stay', async () => {
    const monitor = traceMonitor();
    const said = (role, content) => event(1, `gen_ai.${role}.message`, { content });
    const choice = event(1, 'gen_ai.choice', { index: 0, message: { content: 'Done' } });
    const batch = logs([
      said('user', 'yes'),
      said('assistant', 'Sure?'),
      said('user', 'yes'),
      choice,
      event(1, 'app', 'x'),
    ]);
    for (const body of [batch, request([span(1, { 'gen_ai.operation.name': 'chat' })]), batch])
      await monitor.post(body);
    await monitor.wait(10);
    const earlier_turns = [{ input: 'yes', output: 'Sure?' }];
    expect(monitor.stored().interaction).toMatchObject({ earlier_turns, input: 'yes', output: 'Done' });
  });

  test('the oldest events, on the span, are read', async () => {
    const monitor = traceMonitor();
    const events = [
      { name: 'gen_ai.content.prompt', attributes: keyValues({ 'gen_ai.prompt': '[{"role":"user","content":"Hi"}]' }) },
      { name: 'gen_ai.content.completion', attributes: keyValues({ 'gen_ai.completion': 'Hello' }) },
    ];
    await monitor.trickle([span(1, { 'gen_ai.operation.name': 'chat' }, { events })]);
    await monitor.wait(10);
    expect(monitor.stored().interaction).toMatchObject({ input: 'Hi', output: 'Hello' });
  });

  test.each([
    [
      'one request',
      (requests) =>
        JSON.stringify(request(requests.flatMap((each) => each.resourceSpans[0].scopeSpans[0].spans)), null, 2),
    ],
    ['an array', (requests) => JSON.stringify(requests)],
    ['one a line', (requests) => requests.map((each) => JSON.stringify(each)).join('\r\n')],
  ])('replay reads a file of %s, though a request is over the limit on a record', async (_shape, write) => {
    const monitor = traceMonitor({ limits: { record: '1KB' } });
    const path = join(monitor.folder, 'traces.json');
    const spans = [...exchange(1), ...exchange(2, 'rude'), span(9, { padding: 'x'.repeat(2000) })];
    writeFileSync(path, write(spans.map((each) => request([each]))));
    const run = () => replay(monitor, readDeliveries(path, { maxBytes: 1024 }));
    expect(await run()).toMatchObject({ received: 2, stored: 2 });
    expect(await run()).toMatchObject({ received: 2, duplicate: 2 });
    expect(monitor.series().verdicts).toMatchObject({ pass: 1, fail: 1 });
  });
});

describe('damage', () => {
  const whole = chat('Hi', 'Hello');
  const agent = { ...whole, 'gen_ai.operation.name': 'invoke_agent' };
  test.each([
    [/otlp\.timeout/, [span(2, chat('Hi', calling('look')))]],
    [/ATTRIBUTE_COUNT_LIMIT/, [span(1, whole, { droppedAttributesCount: 3 })]],
    [/content capture/, [span(1, { 'gen_ai.operation.name': 'chat' })]],
    [/content capture/, [span(1, chat([text('user', '')], ''))]],
    [/neither arguments nor a result/, [span(1, whole), span(2, { 'gen_ai.operation.name': 'execute_tool' })]],
    [/VALUE_LENGTH_LIMIT/, [span(1, { ...whole, 'gen_ai.input.messages': '[{"role":"us' })]],
    [/limits\.record/, [span(1, chat('Hi', 'long '.repeat(1000)))]],
    [/over the limit/, [span(1, chat('Hi', 'long '.repeat(600))), span(2, tool('look', 'long '.repeat(600)))]],
    [/otlp\.max_spans/, [span(1, whole), span(2), span(3), span(4)]],
    [/model call failed/, [span(1, whole, { status: { code: 2 } })]],
    [/gave the answer did not come/, [span(1, agent), span(2, chat('Hi', calling('look')))]],
  ])('%s is an error, which regrading leaves alone', async (cause, spans) => {
    const monitor = traceMonitor({ limits: { record: '4KB' }, otlp: { max_spans: 3 } });
    await monitor.trickle(spans);
    await monitor.wait(300);
    expect(monitor.verdicts()).toMatchObject([{ outcome: 'error', reason: expect.stringMatching(cause) }]);
    expect(monitor.status().counts).toEqual({ ...NONE, received: 1, graded: 1 });
    expect(backlogOf(monitor.store, monitor.graders, [{ from: 0, to: 1e9 }], () => ['error']).size).toBe(0);
  });

  test('with no root, a model call that ends in a reply is graded at the time-out', async () => {
    const monitor = traceMonitor();
    await monitor.trickle([span(2, whole)]);
    await monitor.wait(299);
    expect(monitor.stored()).toBeUndefined();
    await monitor.wait(1);
    expect(monitor.verdicts()).toMatchObject([{ outcome: 'pass' }]);
  });

  test('spans that name each other as parents are still read', async () => {
    const monitor = traceMonitor();
    await monitor.trickle([span(2, whole, { parent: 3 }), span(3, {}, { parent: 2 })]);
    await monitor.wait(300);
    expect(monitor.stored().interaction.output).toBe('Hello');
  });
});

describe('masking', () => {
  const [RIGHT, WRONG] = ['4111 1111 1111 1111', '5555 5555 5555 4444'];
  const disk = ({ folder }) =>
    readdirSync(folder)
      .filter((name) => /\.db(-wal)?$/.test(name))
      .map((name) => readFileSync(join(folder, name), 'latin1'))
      .join();

  test.each([
    [RIGHT.replaceAll(' ', '-'), '[CARD_1]'],
    [WRONG, '[CARD_2]'],
  ])('a card has one placeholder across batches and a restart: %s', async (card, placeholder) => {
    const first = traceMonitor();
    await first.trickle([span(3, chat('Which card?', `It is ${card}`, { 'user.id': 'customer-77' }))]);
    const second = traceMonitor({}, first.folder);
    await second.trickle([span(2, tool('cards', { card_number: RIGHT }), {}), span(1, { note: 'unneeded' })]);
    expect(disk(second)).toMatch(/Which card/);
    expect(disk(second)).not.toMatch(/4111.1111|5555.5555|customer-77|unneeded/);
    await second.wait(10);
    expect(second.stored().interaction).toMatchObject({
      tool_calls: [{ result: { card_number: '[CARD_1]' } }],
      output: `It is ${placeholder}`,
    });
    expect(second.tally('masked')).toEqual({ card: placeholder === '[CARD_1]' ? 1 : 2 });
  });

  test('a rule that is added while a trace waits applies to its record', async () => {
    const first = traceMonitor();
    await first.trickle([span(1, chat('Hi', 'Your code is QZ-77'))]);
    const second = traceMonitor({ mask: { patterns: { code: 'QZ-\\d+' } } }, first.folder);
    await second.wait(10);
    expect(second.stored().interaction.output).toBe('Your code is [CODE_1]');
  });

  test('a value that only shows once two messages are joined is masked', async () => {
    const monitor = traceMonitor({ mask: { patterns: { pin: 'pin:\\s+\\d+' } } });
    await monitor.trickle([span(1, chat([text('user', 'My pin:'), text('user', '4821')], 'Thanks'))]);
    await monitor.wait(10);
    expect(monitor.stored().interaction.input).toBe('My [PIN_1]');
  });

  test('a span as format 7 stored it is assembled', async () => {
    const monitor = traceMonitor();
    await monitor.trickle([span(1)]);
    const input = [{ kind: 'user', text: 'Is [V3FA91C_1] blocked?' }];
    const call = { kind: 'call', id: 'k', call: { name: 'card', arguments: { number: '[V3FA91C_1]' } } };
    const result = { kind: 'result', id: 'k', name: '', result: 'open' };
    const output = [{ kind: 'assistant', text: 'No.' }];
    const stored = {
      spanId: 'a',
      parentId: span(1).spanId,
      start: 1,
      end: 2,
      role: 'model',
      input: [...input, call, result],
      output,
      tokens: { v3fa91c: 'card' },
    };
    monitor.store.write(() => monitor.store.spans.add(traceId(1), 'a', stored));
    await monitor.wait(10);
    expect(monitor.stored().interaction).toMatchObject({
      input: 'Is [CARD_1] blocked?',
      tool_calls: [{ arguments: { number: '[CARD_1]' }, result: 'open' }],
      output: 'No.',
    });
  });

  test.each(['before', 'with', 'after'])('a name is hidden when its key comes %s its mention', async (order) => {
    const monitor = traceMonitor();
    const [keyed, mention] = [span(2, tool('profile', { first_name: 'Zofia' })), span(3, chat('Hi', 'Hello, Zofia'))];
    const batches = { before: [[keyed], [mention]], with: [[mention, keyed]], after: [[mention], [keyed]] }[order];
    for (const spans of [...batches, [span(1)]]) await monitor.post(request(spans));
    await monitor.wait(10);
    expect(monitor.stored().interaction).toMatchObject({
      tool_calls: [{ result: { first_name: '[NAME_1]' } }],
      output: 'Hello, [NAME_1]',
    });
    if (order !== 'after') expect(disk(monitor)).not.toMatch(/Zofia/);
  });
});
