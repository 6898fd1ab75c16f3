import type { Monitor } from '../pipeline/monitor.ts';
import { statusOf } from '../report/status.ts';
import { Exposition } from './exposition.ts';
import { exposeJudge } from './judge.ts';
import { exposePipeline, type Sources } from './pipeline.ts';
import { exposeQuality } from './quality.ts';
import { exposeStorage } from './storage.ts';
import { exposeTraces } from './traces.ts';

export function scrape(monitor: Monitor, sources: Sources): Promise<string> {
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
