import { loadForwarderConfig } from '../../forward/config.ts';
import { startForwarder } from '../../forward/forwarder.ts';
import type { Options } from '../context.ts';
import { createLog } from '../log.ts';
import { untilSignalled } from '../signals.ts';

export async function forward(options: Options & { port?: number }): Promise<void> {
  const config = loadForwarderConfig(options.config);
  config.http.port = options.port ?? config.http.port;
  const log = createLog();
  const signalled = untilSignalled();
  const { url, stop } = await startForwarder(config, log, Date.now);
  log.info({ service: config.service, url, topic: config.forward?.topic }, 'listening');
  log.info({ signal: await signalled }, 'stopping');
  await stop();
}
