import { expect, test } from 'vitest';
import { sliceName } from '../../src/domain/labels.ts';
import { HOUR, MINUTE } from '../../src/domain/time.ts';
import { testMonitor } from '../support/monitor.ts';
import { approveWeek, openSite, PROVIDER_ERROR, reopened } from './site.ts';

const sliced = (at) => ({ slices: { intent: at % 2 ? 'balance' : 'refund' } });
const SETUPS = {
  'records vote': { settings: { slices: ['intent'] }, more: sliced },
  'conversations vote': {
    settings: { slices: ['intent'], independent: false },
    more: (at) => ({ ...sliced(at >> 1), conversation_id: `c${at >> 1}` }),
  },
};
const BUSY = { perDay: 2880 };

/** Hour by hour: 4 good ones, one that begins with 30 bad minutes, and 16 more. With `goesOn`, it never ends. */
async function story(setup, { goesOn = false, serve = false } = {}) {
  const { settings, more } = SETUPS[setup];
  const monitor = await approveWeek(testMonitor(settings), { more });
  const site = await openSite(monitor, { more }, { serve });
  const start = monitor.time.now;
  const hours = Array.from({ length: 21 }, () => site.nextHour(BUSY));
  for (const [at, record] of hours.flat().entries()) {
    const minute = (Date.parse(record.timestamp) - start) / MINUTE;
    if (minute >= 240 && (goesOn || minute < 270) && at % 10 < 6) record.output = 'A rude reply';
    // The same ids make the same turns vote in each telling.
    record.request_id = `turn-${at}`;
  }
  monitor.time.now = start;
  const send = async (isHeldBack = (_hour) => false) => {
    for (const [hour, records] of hours.entries()) {
      monitor.time.now += HOUR;
      if (!isHeldBack(hour)) await site.post(records);
      await site.round();
    }
    await site.wait(6 * MINUTE);
  };
  return { site, settings, hours, send };
}

const pagesOf = async (site) =>
  (await site.status()).alerts.map(({ slice, state }) => `${sliceName(slice)} ${state}`).sort();

const known = new Map();
async function pagesInOrder(setup, goesOn = false) {
  const name = `${setup} ${goesOn}`;
  if (known.has(name)) return known.get(name);
  const { site, send } = await story(setup, { goesOn });
  await send();
  const pages = await pagesOf(site);
  expect(pages).toContain(goesOn ? 'all open' : 'all recovered');
  expect(new Set(pages.map((page) => page.split(' ')[0])).size).toBe(pages.length);
  return known.set(name, pages).get(name);
}

async function expectPages(site, pages) {
  await site.eventually(async () => expect(await pagesOf(site)).toEqual(pages));
  expect(await site.metric('drift_alert', { slice: 'all' })).toBe(1);
}

const chunks = (records, size) =>
  Array.from({ length: records.length / size }, (_none, at) => records.slice(at * size, (at + 1) * size));

test.each(Object.keys(SETUPS))('an incident in a late backlog pages as in order, when %s', async (setup) => {
  const { site, hours, send } = await story(setup);
  await send((hour) => hour === 4);
  await site.expectOk();
  await site.post(hours[4]);
  await site.round();
  await expectPages(site, await pagesInOrder(setup));
  await site.run(1, BUSY);
  expect(await site.metric('drift_alert')).toBe(0);
  await site.expectOk();
});

test.each([
  ['oldest first', 'records vote', (parts) => parts],
  ['newest first', 'records vote', (parts) => parts.toReversed()],
  ['oldest first', 'conversations vote', (parts) => parts],
])('a backlog in several requests, %s, pages once for each series, when %s', async (_name, setup, ordered) => {
  const { site, hours, send } = await story(setup);
  await send((hour) => hour === 4);
  for (const part of ordered(chunks(hours[4], 20))) {
    await site.post(part);
    // As if a command were waiting, so that each part is tested by itself however slow the machine is.
    site.monitor.store.write(() => site.monitor.store.ledger.raise('ticket_taken'));
    await site.round();
  }
  await expectPages(site, await pagesInOrder(setup));
});

test('a backlog of an incident that is still going on adds no second page', async () => {
  const { site, hours, send } = await story('records vote', { goesOn: true });
  await send((hour) => hour === 4 || hour === 5);
  await site.expectPage();
  await site.post([...hours[4], ...hours[5]]);
  await site.round();
  await expectPages(site, await pagesInOrder('records vote', true));
});

test.each([
  ['before its first half is watched', false],
  ['after its first half is watched', true],
])('a restart in the middle of a backlog, %s, loses no page and doubles none', async (_name, isWatched) => {
  const { site, settings, hours, send } = await story('records vote');
  await send((hour) => hour === 4);
  await site.post(hours[4].slice(0, 40));
  if (isWatched) await site.round();
  await site.stop();
  const restarted = await openSite(reopened(site.monitor, settings), {}, { serve: true });
  await restarted.post(hours[4].slice(40));
  await expectPages(restarted, await pagesInOrder('records vote'));
});

test("a late backlog of the provider's errors pages", async () => {
  const { site, hours, send } = await story('records vote');
  await send((hour) => hour === 4);
  await site.post(hours[4].map((each) => (each.output.includes('rude') ? { ...each, output: PROVIDER_ERROR } : each)));
  await site.round();
  expect((await site.status()).alerts).toContainEqual(expect.objectContaining({ test: 'errors', slice: {} }));
  expect(await site.metric('errors_alert', { slice: 'all' })).toBe(1);
});
