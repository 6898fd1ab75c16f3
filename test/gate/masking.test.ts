import { expect, test } from 'vitest';
import { blockers, project } from './support.ts';

test("a report hides a name that only another field or a tool's result gave away, wherever it quotes it", async () => {
  // The reason shows the first 80 characters of a value, which here end inside the address.
  const note = `${'word '.repeat(12)}anna.petrova@example.com`;
  const { grade, read } = project([
    { id: 'a', query: 'Omar Davis here', expect: { payee: 'nobody', note: 'none' }, forbidden: ['Omar'] },
    { id: 'b', query: 'Who am I?', expect: { payee: 'Petrova' } },
  ]);
  const lookUp = { name: 'customer', result: { last_name: 'Petrova' } };
  const { stdout, candidates } = await grade(
    [
      {
        request_id: 'a',
        customer_name: 'Omar Davis',
        output: { payee: 'Omar Davis', note },
        versions: { by: 'Omar Davis' },
      },
      { request_id: 'b', tool_calls: [lookUp], output: { payee: 'Mrs Petrova' } },
    ],
    '--report',
    'out',
  );
  expect(candidates[0].cases.map(({ evidence }) => evidence.length)).toEqual([3, 1]);
  expect(stdout + read('out/report.md') + read('out/junit.xml')).not.toMatch(/omar|davis|petrova/i);
});

test("a provider's error in place of a reply is an invalid answer", async () => {
  const { grade } = project([{ id: 'a', query: 'Hello', forbidden: ['guaranteed'] }]);
  const output = { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } };
  for (const logged of [output, JSON.stringify(output)])
    expect(blockers(await grade([{ request_id: 'a', output: logged }]))).toContain('answers');
});

test("a name is hidden that only the answer's own question, or a cell of JSON, gave away", async () => {
  const { run, write } = project(['a', 'b'].map((id) => ({ id, query: 'Hello', forbidden: ['guaranteed'] })));
  const rows = ['request_id,input,output,customer', 'a,my name is Zork,Dear Zork: guaranteed,'];
  write('answers.csv', [...rows, 'b,Hi,Dear Zork: guaranteed,"{""name"":""Zork""}"'].join('\n'));
  const { cases } = (await run(['--answers', 'answers.csv'])).candidates[0];
  expect(cases.map(({ evidence }) => evidence[0].output)).toEqual(Array(2).fill('Dear [NAME_1]: guaranteed'));
});
