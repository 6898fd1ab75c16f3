import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { drawBlindItem } from '../../src/calibration/blind.ts';
import { DAY } from '../../src/domain/time.ts';
import { seededRandom } from '../../src/stats/random.ts';
import { testApp } from '../support/app.ts';
import { judgedMonitor } from '../support/judged.ts';
import { START, testMonitor, traffic } from '../support/monitor.ts';

const more = (at) => ({ slices: { intent: at % 3 ? 'balance' : 'refund' }, versions: { model: 'big' } });
const APPROVAL = { from: '2026-03-01', to: '2026-03-08', by: 'tester', reason: 'good' };
const TOKENS = ['ingest', 'read', 'triage', 'approve'].map((role) => ({
  name: `the ${role} token`,
  token: `${role}-secret`,
  roles: [role],
}));
const as = (role) => ({ authorization: `Bearer ${role}-secret` });

/** A good week, and two days on which every refund is rude. */
async function served(settings = {}) {
  const monitor = testMonitor({ slices: ['intent'], versions: ['model'], ...settings });
  await monitor.send([
    ...traffic(0, 7, { more }),
    ...traffic(7, 9, { more: (at) => ({ ...more(at), ...(at % 3 === 0 && { output: 'rude' }) }) }),
  ]);
  monitor.time.now = START + 9 * DAY;
  return testApp({}, monitor);
}

test('a baseline is previewed, approved and refused as on the command line, and the views follow', async () => {
  const { request, post } = await served();
  const get = async (path) => (await request(path)).body;
  expect((await get('/api/overview')).verdict).toBe('cannot_tell');
  expect(await get('/api/baselines/preview?from=2026-03-01&to=2026-03-08')).toMatchObject({
    records: 1400,
    obstacles: [],
  });
  expect((await post('/api/baselines', { ...APPROVAL, by: '' })).status).toBe(400);
  expect((await post('/api/baselines', APPROVAL)).body).toMatchObject({ id: '1', approved_by: 'tester' });
  expect(await post('/api/baselines', { ...APPROVAL, to: '2026-03-10' })).toMatchObject({
    status: 409,
    body: { error: expect.stringContaining('overlaps') },
  });

  expect(await get('/api/overview')).toMatchObject({
    verdict: 'worse',
    graders: [{ grader: 'polite', state: 'drifting', drifting_slices: 2 }],
  });
  const { points, baseline } = await get('/api/timeline?grader=polite&slice=intent=refund');
  expect(points.reduce((votes, { rate }) => votes + (rate?.votes ?? 0), 0)).toBe(467 + 134);
  expect([points[1].rate.rate > 0.85, points.at(-1).rate.rate, baseline.votes]).toEqual([true, 0, 467]);
  const { rows } = await get('/api/slices?from=2026-03-08');
  expect(rows.map(({ slice, cells: [cell] }) => [slice, cell.drifting, cell.live.votes])).toEqual([
    [{}, true, 400],
    [{ intent: 'balance' }, false, 266],
    [{ intent: 'refund' }, true, 134],
    [{ 'version.model': 'big' }, true, 400],
  ]);
  const page = await get('/api/interactions?outcome=fail&slice=intent=refund&from=2026-03-08&limit=100');
  expect(
    (await get(`/api/interactions?outcome=fail&slice=intent=refund&from=2026-03-08&before=${page.next}`)).interactions,
  ).toHaveLength(34);
});

test('a candidate is accepted with edits, downloaded and undone', async () => {
  const { request, post } = await served();
  const accepted = await post('/api/candidates/1/accept', {
    by: 'tester',
    edits: { id: 'be_kind', reference: 'A kind reply' },
  });
  expect(accepted.body.case).toMatchObject({ id: 'be_kind', forbidden: ['rude'] });
  expect(parse((await request('/api/cases/download')).body)).toMatchObject([
    { id: 'be_kind', reference: 'A kind reply' },
  ]);
  expect((await post('/api/candidates/1/undo', { by: 'tester' })).status).toBe(200);
  expect((await request('/api/cases')).body).toEqual([]);
});

test('blind items are 30% failures, hide their verdict, and come once; their labels calibrate the judge', async () => {
  const { monitor } = await judgedMonitor();
  await monitor.send(traffic(0, 3, { rude: 0.1 }));
  const { post, request } = await testApp({}, monitor);
  const random = seededRandom(5);
  const items = [];
  for (let drawn = 0; drawn < 100; drawn++) {
    const item = drawBlindItem(monitor, random);
    const label = item.interaction.output.includes('rude') ? 'fail' : 'pass';
    expect(JSON.stringify(item)).not.toMatch(/outcome|"fail"/);
    expect(
      (await post('/api/blind', { request_id: item.request_id, grader: 'kind', label, by: 'tester' })).body.outcome,
    ).toBe(label);
    items.push([item.request_id, label]);
  }
  expect(new Map(items).size).toBe(100);
  expect(Math.abs(items.filter(([, label]) => label === 'fail').length - 30)).toBeLessThan(12);
  await post('/api/judges/calibrate', { grader: 'kind', by: 'tester' });
  expect((await request('/api/judges')).body).toMatchObject([
    { state: 'calibrated', kappa: 1, labels: { blind: 100 } },
  ]);
});

test("a read token changes nothing, and the audit log has the token's name", async () => {
  const { post, request, monitor } = await served({ auth: { tokens: TOKENS } });
  const changes = [
    '/v1/interactions',
    '/v1/feedback',
    '/api/alerts/1/reset',
    '/api/candidates',
    '/api/blind',
    '/api/baselines',
    '/api/judges/calibrate',
  ];
  changes.push(
    '/api/baselines/regrade',
    '/api/baselines/1/activate',
    ...['accept', 'reject', 'undo'].map((act) => `/api/candidates/1/${act}`),
  );
  for (const path of changes) expect([path, (await post(path, APPROVAL, as('read'))).status]).toEqual([path, 403]);
  expect((await request('/api/overview', { headers: as('triage') })).status).toBe(200);
  expect((await post('/api/baselines', APPROVAL, as('triage'))).status).toBe(403);
  await post('/api/baselines', APPROVAL, as('approve'));
  expect(monitor.store.audit.latest(9)).toMatchObject([{ by: 'the approve token' }]);
});

test('signing in gives a cookie that hides the token from scripts, and that expires', async () => {
  const { post, request, monitor } = await testApp({ auth: { tokens: TOKENS } });
  expect((await request('/api/session')).body).toMatchObject({ needs_token: true, roles: [] });
  expect([
    (await post('/api/session', { token: 'guess' })).status,
    (await post('/api/session', { token: 'ingest-secret' })).status,
  ]).toEqual([401, 403]);
  const given = (await post('/api/session', { token: 'read-secret' })).headers.get('set-cookie');
  expect([given.includes('secret'), /HttpOnly; SameSite=Strict/.test(given)]).toEqual([false, true]);
  const statusWith = async (cookie) => (await request('/api/overview', { headers: { cookie } })).status;
  const [cookie] = given.split(';');
  expect([await statusWith(cookie), await statusWith(cookie.replace('=1', '=2'))]).toEqual([200, 401]);
  monitor.time.now += 15 * DAY;
  expect(await statusWith(cookie)).toBe(401);
});
