import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { exportFolder } from '../../src/golden/export.ts';
import { loadSuite } from '../../src/golden/suite.ts';
import { golden, project } from './support.ts';

const outcomes = ({ config, store }) => exportFolder(config.gate.cases, config, store).map(({ outcome }) => outcome);
const read = (path) => readFileSync(path, 'utf8');

describe('cases export, as YAML', () => {
  it('writes a file a case, records it, and updates it while nobody has edited it', () => {
    const app = project();
    app.accept('fee');
    expect([outcomes(app), outcomes(app)]).toEqual([['written'], ['unchanged']]);
    expect(app.store.goldenCases.exports()).toMatchObject([{ caseId: 'fee', path: app.path('golden/fee.yaml') }]);
    app.accept('fee', { risk: 'critical' });
    expect(outcomes(app)).toEqual(['updated']);
    expect(loadSuite(app.path('golden')).cases[0].case).toEqual(golden('fee', { risk: 'critical' }));
  });

  it('keeps an edit, however often it runs', () => {
    const app = project();
    app.accept('fee');
    outcomes(app);
    appendFileSync(app.path('golden/fee.yaml'), '# mine\n');
    app.accept('fee', { risk: 'critical' });
    expect([outcomes(app), outcomes(app)]).toEqual([['edited'], ['edited']]);
    expect(read(app.path('golden/fee.yaml'))).toContain('# mine');
  });

  it('keeps a file that the database has no memory of', async () => {
    const app = project();
    app.accept('fee');
    app.accept('loan');
    app.write('golden/fee.yaml', { id: 'fee', query: 'mine' });
    app.write('golden/loan.yaml', { id: 'another', query: 'mine' });
    expect([outcomes(app), outcomes(app)]).toEqual(Array(2).fill(['edited', 'blocked']));
    expect(await app.cases('export')).toMatchObject({ code: 1, stdout: expect.stringContaining('NOT exported') });
    expect(loadSuite(app.path('golden')).cases.map((each) => each.case.query)).toEqual(['mine', 'mine']);
  });

  it('follows a case into a list, and names that file once the case is taken back', async () => {
    const app = project();
    app.accept('fee');
    outcomes(app);
    rmSync(app.path('golden/fee.yaml'));
    const list = app.write('golden/money/all.yaml', [golden('other'), golden('fee')]);
    expect(outcomes(app)).toEqual(['moved']);
    expect(readdirSync(app.path('golden'))).toEqual(['money']);
    expect(app.store.goldenCases.exports().map(({ path }) => path)).toContain(list);
    await app.cases('export', '--format', 'csv', '--out', 'all.csv');
    app.store.goldenCases.remove('fee');
    const { taken_back } = (await app.cases('export', '--json')).json();
    expect(taken_back).toEqual([list, app.path('all.csv')].map((file) => ({ id: 'fee', file })));
  });

  it('writes nothing while a file, which may hold the case, cannot be read', async () => {
    const app = project();
    app.accept('fee');
    app.write('golden/all.yaml', '- id: fee\n  query: [');
    expect(await app.cases('export')).toMatchObject({ code: 2, stderr: expect.stringContaining('all.yaml line 2') });
    expect(existsSync(app.path('golden/fee.yaml'))).toBe(false);
  });

  it('takes the place as --out, --dir or an argument, and stays inside it', async () => {
    const app = project();
    app.accept('../up');
    await Promise.all([['--out', 'a'], ['--dir', 'b'], ['c']].map((args) => app.cases('export', ...args)));
    for (const folder of 'abc') expect(readdirSync(app.path(folder))).toEqual([expect.stringMatching(/^_up-/)]);
    expect((await app.cases('export', 'a', '--out', 'b')).code).toBe(2);
  });
});

describe('cases export, as one file', () => {
  it("holds the whole suite: the folder's version of a case, and no draft", async () => {
    const app = project();
    for (const id of ['both', 'stored', 'redrafted']) app.accept(id);
    app.write('golden/all.yaml', [
      golden('both', { query: 'mine' }),
      golden('filed'),
      golden('redrafted', { status: 'draft' }),
    ]);
    const { stdout } = await app.cases('export', '--format', 'jsonl');
    const queries = stdout.split('\n').flatMap((line) => (line ? JSON.parse(line).query : []));
    expect(queries).toEqual(['mine', 'About filed', 'About stored']);
  });

  it('does not write over a case file', async () => {
    const app = project();
    const before = read(app.write('golden/fee.yaml', golden('fee')));
    expect((await app.cases('export', '--format', 'promptfoo', '--out', 'golden/fee.yaml')).code).toBe(2);
    expect(read(app.path('golden/fee.yaml'))).toBe(before);
  });
});
