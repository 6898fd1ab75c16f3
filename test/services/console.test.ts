import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { playDemo, writeDemoConfig } from '../../src/cli/demo/play.ts';
import { loadConfig } from '../../src/config/load.ts';
import { DAY, HOUR } from '../../src/domain/time.ts';
import { openMonitor } from '../../src/monitor/open.ts';
import { testApp } from '../support/app.ts';
import { judgedMonitor } from '../support/judged.ts';
import { START, scratch, testMonitor, traffic } from '../support/monitor.ts';
import { openPage, seriousFindings, startBrowser } from './support/browser.ts';

const played = mkdtempSync(join(tmpdir(), 'shadoweval-console-'));
let browser: Browser;

beforeAll(async () => {
  browser = await startBrowser();
  const monitor = openMonitor(loadConfig(writeDemoConfig(played, 0)), { ifMissing: 'create' });
  await playDemo(monitor, () => {});
  monitor.store.close();
});
afterAll(async () => {
  await browser?.close();
  rmSync(played, { recursive: true, force: true });
});

/** A running copy of the demo. */
function demoApp(settings = {}) {
  const folder = scratch();
  const config = join(folder, 'shadoweval.yaml');
  cpSync(played, folder, { recursive: true });
  writeFileSync(config, stringify({ ...parse(readFileSync(config, 'utf8')), ...settings }));
  const monitor = openMonitor(loadConfig(config), { ifMissing: 'create' });
  onTestFinished(() => monitor.store.close());
  return testApp({}, monitor);
}

const open = (app, view, options) => openPage(browser, `${app.url}/#/${view}`, options);
const sees = (page, text) => page.getByText(text).first().waitFor();
const button = (page, name) => page.getByRole('button', { name });
const undecided = (page) => page.locator('.decisions button:enabled').first();

const bar = (page) => page.getByRole('region', { name: 'Verdict' });
const barSays = (page, words) => bar(page).getByRole('status').getByText(words, { exact: true }).waitFor();
const refresh = (page) => page.clock.fastForward(15_000);

/** A page whose clock the test moves. */
async function openTimed(app, view) {
  const page = await open(app, view);
  await page.clock.install();
  await page.reload();
  return page;
}

/** Synthetic traffic arrives on its last day. */
async function play(monitor, fromDay, toDay, options = {}) {
  monitor.time.now = START + toDay * DAY;
  await monitor.send(traffic(fromDay, toDay, options));
}

/** Eight approved days, and a ninth like them. */
async function healthyMonitor(settings = {}, options = {}) {
  const monitor = testMonitor(settings);
  await play(monitor, 0, 8, options);
  await monitor.approve(0, 8);
  await play(monitor, 8, 9, options);
  return monitor;
}

const healthyApp = async (settings = {}, options = {}) => testApp({}, await healthyMonitor(settings, options));

async function startTriage(app) {
  const page = await open(app, 'triage');
  await page.locator('input[name=name]:focus').waitFor();
  await page.keyboard.type('reviewer\n');
  await undecided(page).waitFor();
  return page;
}

test("an alert's link leads to a failing example, with its evidence marked, in one click", async () => {
  const app = await demoApp();
  const page = await open(app, 'alerts?grader=refund_policy&slice=intent=refund&percentile=');
  await page.getByRole('heading', { name: 'refund_policy is worse than the baseline on intent=refund' }).waitFor();
  const chart = page.getByRole('slider');
  const latest = await chart.getAttribute('aria-valuetext');
  await chart.press('ArrowLeft');
  await expect.poll(() => chart.getAttribute('aria-valuetext')).not.toBe(latest);
  expect(await chart.textContent()).toContain('Onset');

  await page.locator('a.interaction').first().click();
  expect(await page.locator('.conversation mark').first().textContent()).toMatch(/past periods|прошлые периоды/);

  await page.goto(`${app.url}/#/alerts?grader=latency&slice=all&percentile=p95`);
  await sees(page, 'no alert for this series');
  await page.getByRole('slider').waitFor();
});

test('a heat map cell and a search lead to interactions, and the address holds the filter', async () => {
  const page = await open(await demoApp(), 'slices');
  await page.getByRole('row', { name: 'language=ru' }).locator('td a').first().click();
  await page.getByLabel('Remove language=ru').waitFor();
  await page.locator('a.interaction').nth(1).waitFor();
  const requestId = new URLSearchParams(
    (await page.locator('a.interaction').nth(1).getAttribute('href')).split('?')[1],
  ).get('request_id');
  await page.getByLabel('Text').fill(requestId);
  await page.keyboard.press('Enter');
  await page.waitForURL(/text=/);
  await page.reload();
  await page.locator('a.interaction').first().waitFor();
  for (const text of await page.locator('a.interaction').allTextContents()) {
    expect(text).toContain(requestId);
    expect(text).toContain('прошлые периоды');
  }
});

test('50 reviews take one key each, and each is saved', async () => {
  const app = await demoApp();
  const candidates = (await app.request('/api/candidates')).body.length;
  const page = await startTriage(app);
  const kinds = [];
  for (let done = 1; done <= 50; done++) {
    const isBlind = (await undecided(page).textContent()).includes('pass');
    kinds.push(isBlind ? 'blind' : 'candidate');
    await page.keyboard.press(isBlind ? 'pf'[done % 2] : (['a', 'g', 'd'][done - 1] ?? 'w'));
    await sees(page, `· ${done} reviewed`);
  }
  expect(kinds.slice(0, 4)).toEqual(['candidate', 'candidate', 'candidate', 'blind']);
  const decided = (await app.request('/api/candidates?state=all')).body.flatMap(({ decisions }) => decisions);
  expect(decided).toHaveLength(candidates);
  expect(new Set(decided.map(({ ruling }) => ruling))).toEqual(
    new Set(['accepted', 'grader_wrong', 'duplicate', 'wont_fix']),
  );
  const labels = app.monitor.graders.flatMap(({ name }) => app.monitor.store.labels.of(name));
  expect(labels.filter(({ source }) => source === 'blind')).toHaveLength(50 - candidates);
});

test('triage edits, shows a refusal, downloads, undoes several deep, and takes Russian keys', async () => {
  const app = await demoApp();
  const stateOf = async (state) => (await app.request(`/api/candidates?state=${state}`)).body;
  const [first] = await stateOf('open');
  const page = await startTriage(app);
  await page.keyboard.press('e');
  await page.keyboard.type('\nbad word');
  await page.getByLabel('Reference').fill(await page.locator('.agent .text').last().textContent());
  await page.keyboard.press('Control+Enter');
  await sees(page, 'The reference is the failed answer itself');
  await page.getByLabel('Reference').fill('Shall I proceed?');
  await page.keyboard.press('Control+Enter');
  await sees(page, '· 1 reviewed');
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name: 'YAML' }).click(),
  ]);
  expect(readFileSync(await download.path(), 'utf8')).toMatch(/bad word.*Shall I proceed\?/s);

  const press = (init) => page.locator('body').dispatchEvent('keydown', init);
  await undecided(page).waitFor();
  await press({ key: 'п', code: 'KeyG', repeat: true });
  await press({ key: 'в', code: 'KeyD' });
  await sees(page, '· 2 reviewed');
  expect(await stateOf('rejected')).toMatchObject([{ decisions: [{ ruling: 'duplicate', by: 'reviewer' }] }]);

  for (const left of [1, 0]) {
    await page.locator('button:enabled', { hasText: 'Undo' }).waitFor();
    await page.keyboard.press('u');
    await sees(page, `· ${left} reviewed`);
  }
  await sees(page, `Candidate ${first.id} ·`);
  expect([...(await stateOf('accepted')), ...(await stateOf('rejected'))]).toEqual([]);
  await page.keyboard.press('Shift+Slash');
  await page.getByRole('dialog').waitFor();
});

test('keys do nothing until the item is on the screen', async () => {
  const app = await demoApp();
  const page = await startTriage(app);
  let release: (value?: unknown) => void;
  const held = new Promise((resolve) => (release = resolve));
  await page.route('**/api/candidates/*', (route) => held.then(() => route.continue()));
  await page.reload();
  await sees(page, '· 0 reviewed');
  await page.keyboard.press('w');
  release();
  await undecided(page).waitFor();
  expect((await app.request('/api/candidates?state=rejected')).body).toEqual([]);
});

test('a baseline is previewed, and approved under a name and a reason', async () => {
  const app = await demoApp();
  const page = await open(app, 'baselines');
  await page.getByLabel('From').fill('27d');
  await page.getByLabel('To', { exact: true }).fill('16d');
  await button(page, 'Preview').click();
  await page.getByLabel('Your name').fill('release manager');
  await page.getByLabel('Reason').fill('A quiet stretch');
  await button(page, 'Approve this baseline').click();
  await sees(page, /Approved by release manager on .*: A quiet stretch/);
  expect((await app.request('/api/status')).body.baseline).toMatchObject({ id: '2', approved_by: 'release manager' });
});

test('a read token signs in, keeps its link, and can change nothing', async () => {
  const token = 'a-token-that-only-reads-0123456789';
  const app = await demoApp({ auth: { tokens: [{ name: 'viewer', token, roles: ['read'] }] } });
  const audit = app.monitor.store.audit.latest(100);
  const page = await open(app, 'triage');
  await page.getByLabel('Token').fill('wrong');
  await page.keyboard.press('Enter');
  await sees(page, 'not one of the tokens');
  expect(await seriousFindings(page)).toEqual([]);
  await page.getByLabel('Token').fill(token);
  await page.keyboard.press('Enter');
  await sees(page, 'needs the role "triage"');
  await button(page, 'Accept').waitFor();
  expect(await undecided(page).count()).toBe(0);
  for (const key of ['a', 'w', 'Control+Enter']) await page.keyboard.press(key);

  for (const [view, verb] of [
    ['alerts?grader=refund_policy&slice=all', 'Reset the alert'],
    ['baselines?from=27d&to=16d', 'Approve this baseline'],
    ['baselines/1', 'Regrade'],
  ]) {
    await page.goto(`${app.url}/#/${view}`);
    expect(await button(page, verb).isDisabled()).toBe(true);
    await sees(page, 'which your token lacks');
  }
  expect(await page.evaluate("fetch('api/candidates/1/accept', { method: 'POST' }).then((r) => r.status)")).toBe(403);
  expect(app.monitor.store.audit.latest(100)).toEqual(audit);
  await button(page, 'Sign out').click();
  await page.getByLabel('Token').waitFor();
});

test('a record full of HTML is shown as text', async () => {
  const html = '<img src=x onerror="document.title=1"><b id="planted">bold</b><script>document.title=1</script>';
  const app = await testApp({ slices: ['intent'] });
  const tool_calls = [{ name: html, arguments: { html }, result: html }];
  const record = {
    request_id: '<i>a/b?c#d&e</i>',
    input: html,
    output: `rude ${html}`,
    tool_calls,
    slices: { intent: '<u>x</u>' },
  };
  await app.monitor.send(traffic(0, 1, { perDay: 1, more: () => record }));
  const page = await open(app, 'slices');
  const isText = async (selector) => {
    expect(await page.locator(selector).first().textContent()).toContain(html);
    expect(await page.locator('main :is(img, script, u, #planted)').count()).toBe(0);
  };
  await isText('a.interaction');
  await page.locator('a.interaction').click();
  await isText('.agent');
  await sees(page, `Interaction ${record.request_id}`);
  await page.getByRole('link', { name: 'Triage' }).click();
  await button(page, 'Accept').waitFor();
  await isText('.agent');
});

test('the overview says what to do with no data, and says when it cannot refresh', async () => {
  const app = await testApp();
  const page = await open(app, '');
  await sees(page, 'No record has arrived');
  expect(await page.locator('.answer.unsure').textContent()).toContain('Cannot tell');
  expect(await page.locator('.good').count()).toBe(0);

  app.monitor.time.now = START + 9 * DAY;
  await app.monitor.send(traffic(0, 9));
  await app.monitor.approve(0, 8);
  await page.clock.install();
  await page.reload();
  await page.locator('.answer.good').waitFor();
  await page.route('**/api/overview', (route) => route.abort());
  await page.clock.fastForward(16_000);
  await sees(page, 'Not up to date');
  expect(await page.locator('.answer').textContent()).toContain('Cannot tell');
});

test('every screen and its title carry the verdict, and old traffic is not green or dated now', async () => {
  const app = await healthyApp();
  app.monitor.time.now += HOUR;
  const page = await open(app, '');
  expect(await page.locator('.answer.good').textContent()).toMatch(/Traffic up to 2026-03-09 23:5\d UTC, .* ago/);

  for (const [words, days] of [
    ['No drop found', 0],
    ['Cannot tell', 3],
  ] as const) {
    app.monitor.time.now += days * DAY;
    for (const view of ['alerts', 'slices', 'interaction?request_id=r-8-0', 'triage', 'baselines/1', 'judge', '']) {
      await page.goto(`${app.url}/#/${view}`);
      await barSays(page, words);
      expect(await page.title(), view).toMatch(new RegExp(`^${words} · `));
    }
  }
  expect(await page.locator('.answer.unsure li').textContent()).toContain('polite: no vote for 3 days');
  expect(await page.locator('td[data-heading=State]').textContent()).toBe('Cannot tell');
  expect(await page.locator('tr.remark').textContent()).toContain('No records arrive');
  expect(await page.locator('.good').count()).toBe(0);
  expect(await seriousFindings(page)).toEqual([]);
});

test('the bar is not green when the monitor is dead or hung, or its answer is old', async () => {
  const page = await openTimed(await healthyApp(), 'slices');
  await barSays(page, 'No drop found');
  await page.route('**/api/verdict', (route) => route.abort());
  await refresh(page);
  await barSays(page, 'Cannot tell');
  expect(await bar(page).textContent()).toMatch(/does not answer.*it said: No drop found/);
  expect(await page.title()).toMatch(/^Cannot tell/);

  await page.unroute('**/api/verdict');
  await refresh(page);
  await barSays(page, 'No drop found');
  // A laptop wakes, and its request is never answered.
  await page.route('**/api/verdict', () => {});
  await page.clock.fastForward(8 * HOUR);
  await barSays(page, 'Checking…');
  await refresh(page);
  await barSays(page, 'Cannot tell');
});

test("the overview's answer is not green when the monitor hangs", async () => {
  const page = await openTimed(await healthyApp(), '');
  await page.locator('.answer.good').waitFor();
  await barSays(page, 'No drop found');
  await page.route('**/api/*', () => {});
  await refresh(page);
  await page.clock.fastForward(11_000);
  expect(await page.locator('.answer.unsure').textContent()).toMatch(/Cannot tell.*does not answer/);
  expect(await page.locator('.loaded.stale .badge.good').count()).toBe(1);
});

test('a notice that is among the reasons is not repeated, and another is kept', async () => {
  const before = await healthyMonitor();
  const graders = { polite: { type: 'forbidden', phrases: ['rude', 'curt'] } };
  const monitor = testMonitor({ graders }, before.folder);
  monitor.time.now = before.time.now;
  await monitor.send(['not a record']);
  expect(monitor.status().notices.map(({ kind }) => kind)).toContain('stale_baseline');
  const page = await open(await testApp({}, monitor), '');
  expect(await page.locator('.answer').textContent()).toContain('changed after the approval');
  const notices = await page.locator('.card', { hasText: 'Notices' }).textContent();
  expect(notices).toContain('1 record was invalid');
  expect(notices).not.toContain('changed after the approval');
});

test('a hidden tab keeps its title true, and claims nothing once it is put to sleep', async () => {
  const app = await healthyApp();
  const page = await openTimed(app, 'judge');
  await barSays(page, 'No drop found');
  await page.evaluate("Object.defineProperty(document, 'hidden', { value: true }); undefined");
  await play(app.monitor, 9, 10, { rude: 0.6 });
  await refresh(page);
  await expect.poll(() => page.title()).toBe('Worse · Judge · test · shadoweval');
  await page.evaluate("document.dispatchEvent(new Event('freeze'))");
  expect(await page.title()).toBe('Judge · test · shadoweval');
});

test('the list of alerts and an open alert follow the monitor, and a reset is no all-clear', async () => {
  const app = await healthyApp();
  const page = await openTimed(app, 'alerts');
  await sees(page, 'Every grader is able to raise one');
  await play(app.monitor, 9, 10, { rude: 0.6 });
  await refresh(page);
  await barSays(page, 'Worse');
  await page.getByRole('row', { name: 'Paging' }).getByRole('link').click();

  await page.getByRole('slider').waitFor();
  const since = () => page.locator('.tiles dd').first().textContent();
  const before = await since();
  await page.getByLabel('Your name').fill('on call');
  await page.getByLabel('Reason').fill('Rolled back');
  await play(app.monitor, 10, 10.25, { rude: 0.6 });
  await refresh(page);
  await expect.poll(since, { timeout: 10_000 }).not.toBe(before);
  expect(await page.locator('input[name=reason]:focus').inputValue()).toBe('Rolled back');

  await button(page, 'Reset the alert').click();
  await barSays(page, 'Cannot tell');
  await page.getByRole('link', { name: 'Alerts', exact: true }).click();
  await sees(page, 'No alert is open, but that is not an all-clear');
  expect(await page.locator('.callout li').textContent()).toContain('was reset');
  expect(await seriousFindings(page)).toEqual([]);
});

test('triage keeps its text, its focus, its place and its keys when the verdict changes', async () => {
  const app = await demoApp();
  const page = await openTimed(app, 'triage');
  await page.locator('input[name=name]:focus').waitFor();
  await page.keyboard.type('reviewer\n');
  await undecided(page).waitFor();
  await barSays(page, 'Worse');
  await page.keyboard.press('e');
  const reference = page.getByLabel('Reference');
  await reference.fill('Shall I');
  const place = await reference.boundingBox();
  await page.route('**/api/verdict', (route) => route.abort());
  await refresh(page);
  await barSays(page, 'Cannot tell');
  await page.keyboard.type(' proceed?');
  expect(await reference.inputValue()).toBe('Shall I proceed?');
  expect(await reference.boundingBox()).toEqual(place);
  await page.keyboard.press('Control+Enter');
  await sees(page, '· 1 reviewed');
  await undecided(page).waitFor();
  await page.keyboard.press('w');
  await sees(page, '· 2 reviewed');
});

test.each([
  ['a floor', { floor: 0.9 }, 'under the floor', /^#\/alerts\/\d+$/],
  ['a critical failure', { risk: 'critical' }, 'a critical failure', /^#\/triage$/],
])('with no baseline, %s is not called worse than the approved release', async (_name, setting, reason, link) => {
  const monitor = testMonitor({ graders: { polite: { type: 'forbidden', phrases: ['rude'], ...setting } } });
  await play(monitor, 0, 2, { rude: 0.5 });
  const page = await open(await testApp({}, monitor), '');
  const first = page.locator('.answer.bad li').first();
  expect(await first.textContent()).toContain(reason);
  expect(await first.getByRole('link').getAttribute('href')).toMatch(link);
  expect(await page.locator('main').textContent()).not.toMatch(/approved release|page no one|has had \d+ critical/);
});

test('an errors alert has its own link, words, chart and examples', async () => {
  const app = await healthyApp({ graders: { polite: { type: 'forbidden', phrases: ['rude'], floor: 0.5 } } });
  const overloaded = { output: { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } } };
  await play(app.monitor, 9, 11, { more: (index) => (index % 7 === 0 ? overloaded : {}) });
  const page = await open(app, 'alerts?grader=polite&slice=all&test=errors');
  await page.getByRole('heading', { name: 'polite is unable to grade more records than before' }).waitFor();
  const chart = page.getByRole('slider', { name: 'Share that could be graded' });
  // Before the onset everything was graded, though one in twenty failed.
  await chart.hover({ position: { x: 45, y: 100 } });
  await expect.poll(() => chart.getAttribute('aria-valuetext')).toMatch(/: 100(\.0)?%/);
  expect(await page.locator('main').textContent()).not.toMatch(/Pass rate|Floor|Failing/);
  expect(await seriousFindings(page)).toEqual([]);
  await page.getByRole('link', { name: 'All since the onset' }).click();
  await page.getByRole('heading', { name: 'Slices' }).waitFor();
  expect(await page.locator('a.interaction .badge').first().textContent()).toBe('Error');

  await page.goto(`${app.url}/#/alerts?grader=polite&slice=all`);
  await sees(page, 'no alert for this series');
  await page.goto(`${app.url}/#/alerts`);
  await sees(page, 'Errors: the rates are the share graded');
});

test('an alert says that its failures are in new traffic', async () => {
  const app = await healthyApp({ slices: ['intent'] }, { more: () => ({ slices: { intent: 'refund' } }) });
  await play(app.monitor, 9, 10, { rude: 0.6, more: () => ({ slices: { intent: 'loan' } }) });
  const page = await open(app, 'alerts?grader=polite&slice=all');
  await sees(page, 'in new traffic, with labels that the baseline lacks. It was compared');
});

test('an alert says that it was found in records that came late', async () => {
  const app = await healthyApp();
  await play(app.monitor, 9, 11);
  await app.monitor.send(traffic(9.5, 9.55, { perDay: 2000, rude: 1 }));
  const page = await open(app, 'alerts');
  await page.getByRole('row', { name: 'Found in late records' }).first().getByRole('link').click();
  await sees(page, 'This was found at 2026-03-12 00:00, in records that came late');
});

test('a range that holds an incident is refused, and approved once its link has left that out', async () => {
  const monitor = testMonitor();
  await play(monitor, 0, 8, { rude: 0.01, more: (index) => (index >= 800 && index < 830 ? { output: 'rude' } : {}) });
  const app = await testApp({}, monitor);
  const page = await open(app, 'baselines?from=8d&to=now');
  const approve = async () => {
    await page.getByLabel('Reason').fill('A good week');
    await button(page, 'Approve this baseline').click();
  };
  await sees(page, 'The range holds an incident');
  await page.getByLabel('Your name').fill('release manager');
  await approve();
  await sees(page, 'The baseline was not approved');
  expect(await seriousFindings(page)).toEqual([]);
  await page.getByRole('link', { name: 'Leave out' }).click();
  await sees(page, 'Left out');
  expect(await page.locator('main').textContent()).not.toContain('holds an incident');
  await approve();
  await sees(page, 'Approved by release manager');
  expect((await app.request('/api/baselines/1')).body.excluded).toHaveLength(1);
});

test("a judge's standing is shown, and its verdict is hidden until a blind item is answered", async () => {
  const { monitor } = await judgedMonitor();
  await monitor.send(traffic(0, 1, { perDay: 20, rude: 0.5 }));
  const app = await testApp({}, monitor);
  const page = await startTriage(app);
  await sees(page, 'Uncalibrated judge');
  await page.goto(`${app.url}/#/triage?id=blind`);
  await sees(page, 'Is it kind?');
  expect(await page.locator('main').textContent()).not.toContain('scripted judge');
  expect(await page.locator('mark').count()).toBe(0);
  await page.keyboard.press('p');
  await sees(page, /You said pass, and kind (agrees|said fail)/);
  await page.getByRole('link', { name: 'Judge' }).click();
  await button(page, 'Calibrate').click();
  await sees(page, "Cohen's kappa");
  expect(await seriousFindings(page)).toEqual([]);
});

test.each([
  ['light', 1280],
  ['dark', 390],
])('axe finds nothing serious, and nothing overflows: %s, %i pixels wide', async (colorScheme, width) => {
  const app = await demoApp();
  const [{ id, request_id }] = (await app.request('/api/candidates')).body;
  const page = await open(app, 'judge', { colorScheme, viewport: { width, height: 800 } });
  for (const [view, ready] of [
    ['', '.answer'],
    ['alerts?grader=refund_policy&slice=all', '.chart'],
    ['slices', '.heat'],
    [`interaction?request_id=${request_id}`, '.conversation'],
    ['baselines/1', '.table'],
    [`triage?id=${id}`, '.decisions'],
  ]) {
    await page.goto(`${app.url}/#/${view}`);
    await page.locator(ready).first().waitFor();
    expect(await seriousFindings(page), view).toEqual([]);
    expect(await page.evaluate('document.documentElement.scrollWidth'), view).toBe(width);
  }
});
