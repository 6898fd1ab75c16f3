import { execFile } from 'node:child_process';
import { copyFileSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gunzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { replay } from '../../src/pipeline/replay.ts';
import { readDeliveries } from '../../src/sources/files/read.ts';
import { request, traceMonitor } from '../record/otlp/support.ts';
import { testApp } from '../support/app.ts';
import { dataFile } from './support/index.ts';
import { installEmitters } from './support/otel/install.ts';
import { ANSWER, fakeModel } from './support/otel/model.ts';

describe('real instrumentations', () => {
  let installed: Awaited<ReturnType<typeof installEmitters>>;
  beforeAll(async () => {
    installed = await installEmitters();
  });

  /** Runs the agent beside the recipes of the manual, and gives what the monitor made of its trace. */
  async function traced(emitter) {
    const [{ monitor, url }, model] = await Promise.all([testApp(), fakeModel()]);
    const { folder: cwd, store } = monitor;
    symlinkSync(installed.modules, join(cwd, 'node_modules'));
    for (const name of ['agent.cjs', 'agent.py']) copyFileSync(`test/services/support/otel/${name}`, join(cwd, name));
    for (const [, code, name] of readFileSync('docs/opentelemetry.md', 'utf8').matchAll(
      /^(\W+ (tracing\.\w+)\n[^`]+)```/gm,
    ))
      writeFileSync(join(cwd, name), code.replace('http://127.0.0.1:8470', url));
    const preload = emitter === 'recipe' ? ['--require', './tracing.cjs'] : [];
    const [program, ...args] =
      emitter === 'python'
        ? ['python3', 'agent.py', model]
        : [process.execPath, ...preload, 'agent.cjs', emitter, model, url];
    const env = { PATH: process.env.PATH, PYTHONPATH: installed.python };
    const { stdout: traceId } = await promisify(execFile)(program, args, { cwd, env });
    monitor.time.now += 10_000;
    await expect.poll(() => monitor.status().counts, { timeout: 20_000 }).toMatchObject({ received: 1, graded: 1 });
    const { id, interaction } = store.interactions.byRequestId(traceId);
    return { interaction, verdict: store.verdicts.of(id)[0] };
  }

  test.each('recipe indexed events events-responses openinference openinference-responses ai6 ai7 python'.split(' '))(
    '%s gives the question, the tool call and the answer',
    async (emitter) => {
      const { interaction, verdict } = await traced(emitter);
      expect(interaction).toMatchObject({
        system: 'You work for a bank.',
        earlier_turns: [],
        input: 'What was my fee in January?',
        output: ANSWER,
        versions: { model: 'fake-1' },
        metrics: { input_tokens: 40, latency_ms: expect.any(Number) },
      });
      expect(interaction.tool_calls).toEqual([
        { name: 'get_fee', arguments: { month: '2027-01' }, result: { amount: 199 } },
      ]);
      expect(verdict.outcome).toBe('pass');
    },
  );

  test.each([
    ['events-off', /content capture/],
    ['events-responses-off', /content capture/],
    ['openinference-long', /OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT/],
  ])('%s is an error that names the remedy', async (emitter, remedy) => {
    expect((await traced(emitter)).verdict).toMatchObject({ outcome: 'error', reason: expect.stringMatching(remedy) });
  });
});

describe('published traces', () => {
  const [LANGCHAIN, VERCEL] = ['otlp/langchain-openinference.json', 'otlp/vercel-ai-sdk.jsonl.gz'];
  const recordsOf = ({ store }) =>
    Array.from({ length: store.interactions.lastId() }, (_none, at) => ({
      ...store.interactions.byId(at + 1).interaction,
      outcome: store.verdicts.of(at + 1)[0].outcome,
    })).sort((a, b) => a.request_id.localeCompare(b.request_id));

  async function replayed(file) {
    const monitor = traceMonitor();
    await replay(monitor, readDeliveries(dataFile(file), { maxBytes: 2 ** 20 }));
    return monitor;
  }

  test('LangChain: the bare question, the documents and the answer', async () => {
    const [record, ...others] = recordsOf(await replayed(LANGCHAIN));
    expect(record).toMatchObject({
      request_id: 'b47d761fe79be88aee41342cdd527268',
      input: "what was meta's revenue in Q4 2023",
      output: "Meta Platforms Inc.'s revenue in Q4 2023 was $40.1 billion.",
      context: expect.arrayContaining([{ text: expect.stringContaining('$40.1 billion') }]),
      metrics: { input_tokens: 629, output_tokens: 19 },
      outcome: 'pass',
    });
    expect(others).toEqual([]);
  });

  test('the AI SDK: 13 answers, a failed call, a lost root, and six traces with no model call', async () => {
    const monitor = await replayed(VERCEL);
    expect(monitor.tally('traces')).toEqual({ whole: 13, damaged: 2, no_model_call: 6 });
    expect(monitor.status().counts).toMatchObject({ received: 21, graded: 15, sampled_out: 6 });
    const records = recordsOf(monitor);
    const errors = records.filter(({ outcome }) => outcome === 'error').map(({ input }) => input);
    expect(errors).toEqual(['Generate 3 images of a dog', 'What is 2 + 2?']);
    expect(records.find(({ request_id }) => request_id.startsWith('5e0612a3'))).toMatchObject({
      input: 'Provide a 3-day weather forecast for New York City.',
      tool_calls: ['temperature_forecast', 'precipitation_forecast'].map((name) => ({
        name,
        arguments: { city: 'New York City', days: 3 },
        result: name === 'temperature_forecast' ? { status: 'success' } : expect.stringContaining('Light rain'),
      })),
      output: expect.stringMatching(/^Great! Here's your 3-day weather forecast/),
    });
  });

  test.each([LANGCHAIN, VERCEL])('%s gives the same records in any order, with batches repeated', async (file) => {
    const bytes = readFileSync(dataFile(file));
    const requests =
      file === VERCEL
        ? `${gunzipSync(bytes)}`
            .trim()
            .split('\n')
            .map((line) => JSON.parse(line))
        : JSON.parse(bytes);
    const spans = requests.flatMap(({ resourceSpans }) =>
      resourceSpans.flatMap(({ resource, scopeSpans }) =>
        scopeSpans.flatMap((scope) =>
          scope.spans.map((span) => ({ resourceSpans: [{ resource, scopeSpans: [{ spans: [span] }] }] })),
        ),
      ),
    );
    const expected = recordsOf(await replayed(file));
    for (const batches of [requests, spans]) {
      const repeated = [...batches, ...batches.slice(0, 2), request([])];
      for (const order of await fc.sample(fc.shuffledSubarray(repeated, { minLength: repeated.length }), {
        seed: 3,
        numRuns: 3,
      })) {
        const monitor = traceMonitor();
        monitor.time.now = Date.UTC(2027, 0);
        for (const batch of order) await monitor.post(batch);
        await monitor.wait(300);
        expect(recordsOf(monitor)).toEqual(expected);
      }
    }
  });
});
