import { expect, test } from 'vitest';
import { acceptCandidate } from '../../src/triage/decide.ts';
import { cli } from '../support/cli.ts';
import { testMonitor, traffic } from '../support/monitor.ts';

test('no id, label or tool name starts a line of its own, or sends the terminal a code', async () => {
  const name = (word) => `${word}\nFORGED\rFORGED\u2028FORGED\u0085FORGED\u001b[2J`;
  const monitor = testMonitor({ slices: ['intent'], versions: ['model'] });
  const more = (model) => (at) => ({
    request_id: name(`${model}${at}`),
    slices: { intent: name(at % 2 ? 'a' : model) },
    versions: { model: name(model) },
    tool_calls: [{ name: name('find'), arguments: { labels: { size: 1 } } }],
  });
  await monitor.send(traffic(0, 3, { more: more('old') }));
  await monitor.approve(0, 3);
  await monitor.send(traffic(3, 4, { rude: 0.6, more: more('new') }));
  await acceptCandidate(monitor, '2', { by: name('me'), reason: name('why') });
  const commands = [
    ...['status --all', 'alerts list', 'alerts show 1', 'baseline show', 'interactions list', 'audit list'],
    ...['cases list', 'cases show 1', 'cases show 2'],
  ].map((words) => words.split(' '));
  for (const { stdout } of await Promise.all(
    [...commands, ['explain', name('new1')]].map((args) => cli(args, { cwd: monitor.folder })),
  )) {
    expect(stdout).toContain('FORGED');
    expect(stdout).not.toMatch(/^\s*FORGED|[^\P{Cc}\n]|\u2028/mu);
  }
});
