import type { Command } from 'commander';
import { loadForwarderConfig, startForwarder } from '../../server/forward/forwarder.ts';
import { command, wholeNumber } from '../arguments.ts';
import type { Options } from '../context.ts';
import { createLog } from '../log.ts';
import { untilSignalled } from '../signals.ts';

async function forward(options: Options & { port?: number }): Promise<void> {
  const config = loadForwarderConfig(options.config);
  config.http.port = options.port ?? config.http.port;
  const log = createLog();
  const signalled = untilSignalled();
  const { url, stop } = await startForwarder(config, log, Date.now);
  log.info({ service: config.service, url, topic: config.forward?.topic }, 'listening');
  log.info({ signal: await signalled }, 'stopping');
  await stop();
}

export function define(program: Command): void {
  command(
    program,
    'forward',
    'sample and mask records, and write them to the topic that the monitor reads',
    forward,
  ).option('--port <port>', 'listen here, not on http.port', wholeNumber);
}
