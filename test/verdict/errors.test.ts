import { expect, test } from 'vitest';
import { HOUR } from '../../src/domain/time.ts';
import { Retention } from '../../src/pipeline/retain.ts';
import { judgedMonitor, noRudeness } from '../support/judged.ts';
import { healthySite, LATENCY, POLITE, PROVIDER_ERROR } from './site.ts';

const oneInTen = (output) => ({ more: (at) => (at % 10 === 3 ? { output } : {}) });

test.each([
  ['by default', {}],
  ['under a floor', { graders: { polite: { ...POLITE, floor: 0.99 } } }],
])("a tenth of the replies becoming the provider's error body pages %s", async (_name, settings) => {
  const site = await healthySite(settings, { rude: 0.002 });
  expect(await site.metric('errors_alert')).toBe(0);
  await site.run(36, oneInTen(PROVIDER_ERROR));
  await site.expectPage({ test: 'errors' });
  expect((await site.status()).reasons[0]).toContain('more records cannot be graded than before');
  expect(await site.metric('drift_alert')).toBe(0);
  await site.run(96);
  await site.expectOk();
  expect(await site.metric('errors_alert')).toBe(0);
});

test('errors page when conversations vote, though each conversation has good turns too', async () => {
  const usual = { perDay: 720, more: (at) => ({ conversation_id: `c${Math.floor(at / 3)}` }) };
  const site = await healthySite({ independent: false }, usual);
  await site.run(24, oneInTen(PROVIDER_ERROR));
  await site.expectPage({ test: 'errors' });
});

test("a numeric grader's errors page", async () => {
  const usual = { more: (at) => ({ metrics: { latency_ms: 100 + ((at * 37) % 101) } }) };
  const site = await healthySite({ graders: { latency: LATENCY } }, usual);
  await site.run(36, oneInTen(PROVIDER_ERROR));
  await site.expectPage({ grader: 'latency', test: 'errors' });
  expect(await site.metric('drift_alert')).toBe(0);
  await site.run(96);
  await site.expectOk();
});

async function judgedSite(perDay = 72, settings = {}) {
  const { judge, mind, monitor } = await judgedMonitor({ judge: { anchors: { count: 0 } }, ...settings });
  return { judge, mind, site: await healthySite({}, { perDay }, { monitor }) };
}

test.each([
  ['quotes them exactly', 'curt', 'drift'],
  ['misquotes them', 'words that nobody said', 'errors'],
])('a judge that fails a tenth of the replies and %s pages', async (_name, quote, kind) => {
  const { mind, site } = await judgedSite();
  mind.decide = (asked) => (asked.graded.includes('curt') ? { pass: false, quote } : noRudeness(asked));
  await site.run(72, oneInTen('A curt reply'));
  await site.expectPage({ grader: 'kind', test: kind });
});

test("a judge's outage cannot tell, is not in the errors series, and leaves nothing behind", async () => {
  const { judge, site } = await judgedSite();
  judge.mode = 'down';
  await site.run(24);
  await site.expectCannotTell(/kind cannot grade\. Its last error: /);
  judge.mode = 'up';
  await site.run(12);
  await site.wait(HOUR);
  await site.expectOk();
  expect((await site.status()).alerts).toEqual([]);
  expect(await site.metric('errors_alert')).toBe(0);
  expect(site.monitor.series('kind').verdicts.error).toBe(0);
});

test("a drop during a judge's outage pages once the judge is back", async () => {
  const { judge, site } = await judgedSite();
  judge.mode = 'down';
  await site.run(12, { rude: 0.6 });
  judge.mode = 'up';
  await site.run(1);
  await site.expectPage({ grader: 'kind' });
  expect(await site.metric('errors_alert')).toBe(0);
});

test("a judge's outage that outlasts the records' text is not in the errors series either", async () => {
  const { judge, site } = await judgedSite(72, { retention: { text: '6h' } });
  judge.mode = 'down';
  await site.run(24);
  await new Retention(site.monitor).pass();
  judge.mode = 'up';
  await site.run(1);
  await site.expectCannotTell(/kind cannot grade/);
  expect(await site.metric('errors_alert')).toBe(0);
  await site.run(36);
  await site.expectOk();
  expect((await site.status()).alerts).toEqual([]);
});

test('an error that lasts once an outage is over is told by its own cause', async () => {
  const { judge, mind, site } = await judgedSite();
  judge.mode = 'down';
  await site.run(12);
  judge.mode = 'up';
  mind.decide = () => ({ pass: false, quote: 'words that nobody said' });
  await site.wait(HOUR);
  await site.expectPage({ grader: 'kind', test: 'errors' });
  const { notices } = await site.status();
  expect(notices.find(({ kind }) => kind === 'erroring').message).toMatch(/quot/);
});
