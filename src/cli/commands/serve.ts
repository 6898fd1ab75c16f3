import type { Command } from 'commander';
import { startApp } from '../../server/app.ts';
import { command } from '../arguments.ts';
import { type Options, withMonitor } from '../context.ts';
import { createLog } from '../log.ts';
import { untilSignalled } from '../signals.ts';

function serve(options: Options): Promise<void> {
  const log = createLog();
  return withMonitor(
    options,
    async (monitor) => {
      const signalled = untilSignalled();
      const app = await startApp(monitor);
      log.info({ service: monitor.config.service, url: app.url }, 'listening');
      log.info({ signal: await signalled }, 'stopping');
      await app.stop();
    },
    { log, ifMissing: 'create' },
  );
}

export function define(program: Command): void {
  command(program, 'serve', 'run the sidecar', serve);
}
