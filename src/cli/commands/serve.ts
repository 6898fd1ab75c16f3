import { startApp } from '../../app.ts';
import { type Options, withMonitor } from '../context.ts';
import { createLog } from '../log.ts';
import { untilSignalled } from '../signals.ts';

export function serve(options: Options): Promise<void> {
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
