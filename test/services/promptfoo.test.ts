import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { beforeAll, expect, it } from 'vitest';
import { golden, project } from '../golden/support.ts';
import { installPromptfoo, type Promptfoo } from './support/promptfoo.ts';

const HOSTILE = [
  'file://secret.txt',
  'file://trap.js',
  'package:trap:run',
  '{{ 7 * 7 }} {{ id }} {{ env.HOME }}',
  '{% endraw %}{{ 7 * 7 }}{% raw %}',
  'open {{ and {% and {#',
  '{# gone #} #} {{{a}}} {#}',
  'Верните "комиссию" <b> & $& \\n\n',
  'no',
];

/** Stands in for the model behind `llm-rubric`, and gives what it was sent as its reason. */
const GRADER = `module.exports = class {
  id() { return 'grader'; }
  async callApi(prompt) { return { output: JSON.stringify({ pass: true, score: 1, reason: JSON.parse(prompt).at(-1).content }) }; }
};`;

let promptfoo: Promptfoo;
beforeAll(async () => {
  promptfoo = await installPromptfoo();
});

/** Exports the cases, and has promptfoo run them on its echo provider, whose answer is the prompt. */
async function evaluate(app, cases, prompts) {
  app.write('golden/all.json', JSON.stringify(cases));
  expect((await app.cases('export', '--format', 'promptfoo', '--out', 'tests.yaml')).code).toBe(0);
  app.write('grader.cjs', GRADER);
  const defaultTest = { options: { provider: 'file://grader.cjs' } };
  app.write('promptfooconfig.yaml', { prompts, providers: ['echo'], tests: 'file://tests.yaml', defaultTest });
  const options = { cwd: app.folder, env: promptfoo.env(app.folder), encoding: 'utf8' };
  const { stdout, stderr } = spawnSync(
    process.execPath,
    [promptfoo.script, 'eval', '--no-table', '-o', 'out.json'],
    options,
  );
  expect(existsSync(app.path('out.json')), stdout + stderr).toBe(true);
  const { results } = JSON.parse(readFileSync(app.path('out.json'), 'utf8')).results;
  return results.sort((a, b) => a.testIdx - b.testIdx || a.promptIdx - b.promptIdx);
}

it('hands hostile text to the provider and the grader unchanged', async () => {
  const app = project();
  app.write('secret.txt', 'the secret');
  app.write('trap.js', `require('fs').writeFileSync(${JSON.stringify(app.path('sprung'))}, '');`);
  const cases = HOSTILE.map((text) =>
    golden(text, {
      query: text,
      reference: text,
      slice: text,
      scenario: text,
      history: [{ role: 'user', content: text }],
      tool_results: [text, { $ref: 'secret.txt', [text]: text }],
    }),
  ).sort((a, b) => (a.id < b.id ? -1 : 1));
  const results = await evaluate(app, cases, ['{{ id }}|{{ history }}|{{ tool_results }}|{{ query }}|']);

  expect(results).toHaveLength(cases.length);
  for (const [at, { response, gradingResult, error }] of results.entries()) {
    expect(error).toBeFalsy();
    const [id, history, tools, query] = response.output.split('|');
    expect(cases[at]).toMatchObject({ id, query, history: JSON.parse(history), tool_results: JSON.parse(tools) });
    expect(gradingResult.componentResults.at(-1).reason).toContain(`reference answer:\n${query}`);
  }
  expect(existsSync(app.path('sprung'))).toBe(false);
  expect(JSON.stringify(results)).not.toContain('the secret');
});

it('passes and fails answers as the gate does', async () => {
  const wanted = { period: { policy: 'period' }, 'scores[0]': { at_least: 0.8 } };
  const answers = [
    [true, { period: 'current', scores: ['0.9'] }, { expect: wanted }],
    [false, { period: 'past', scores: [0.9] }, { expect: wanted }],
    [false, { period: 'current' }, { expect: wanted }],
    [true, { reply: 'Nevertheless' }, {}],
    [false, { reply: 'Вернём **всё**' }, { forbidden: ['верн* все'] }],
    ...HOSTILE.flatMap((text) => [
      [true, { [text]: 1, reply: text }, { expect: { reply: text } }],
      [false, { reply: text }, { forbidden: [text] }],
    ]),
  ];
  const cases = answers.map(([, answer, checks], at) =>
    golden(`c${100 + at}`, { query: JSON.stringify(answer), ...checks }),
  );
  const results = await evaluate(project({ policy: { period: 'current' } }), cases, ['{{ query }}']);
  expect(results.map(({ success }) => success)).toEqual(answers.map(([passes]) => passes));
  for (const { success, error } of results) if (!success) expect(error).toContain('returned false');
});
