import type { Monitor } from '../../monitor/monitor.ts';
import { statusOf } from '../../report/status.ts';
import { Exposition } from './exposition.ts';
import { exposeJudge } from './judge.ts';
import { exposePipeline, exposeStorage, exposeTraces, type LiveSources } from './pipeline.ts';
import { exposeQuality } from './quality.ts';

export function scrape(monitor: Monitor, sources: LiveSources): Promise<string> {
  const metrics = new Exposition(monitor.config.service);
  monitor.store.read(() => {
    const status = statusOf(monitor);
    exposeQuality(metrics, monitor, status);
    exposePipeline(metrics, monitor, status, sources);
    exposeStorage(metrics, monitor);
    exposeTraces(metrics, monitor);
    exposeJudge(metrics, monitor, status);
  });
  return metrics.text();
}
