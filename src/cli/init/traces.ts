import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { configSchema } from '../../config/schema.ts';
import { UsageError } from '../../domain/errors.ts';
import { openMonitor } from '../../monitor/open.ts';
import { replay } from '../../pipeline/replay.ts';
import { OUR_FORM } from '../../record/fields.ts';
import { inForce } from './proposal.ts';
import type { FileSample } from './sample.ts';
import { ANY_AGENT } from './suggestions.ts';

/** Spans become interactions only in a store, so they are replayed into one that is then thrown away. */
export async function assembled(sample: FileSample): Promise<FileSample> {
  const folder = mkdtempSync(join(tmpdir(), 'shadoweval-init-'));
  const settings = { service: 'init', database: join(folder, 'traces.db'), sample: { rate: 1 } };
  const monitor = openMonitor(configSchema.parse({ ...settings, graders: inForce(ANY_AGENT) }), {
    ifMissing: 'create',
  });
  try {
    await replay(monitor, [sample.deliveries]);
    const { interactions, verdicts } = monitor.store;
    const all = Array.from({ length: interactions.lastId() }, (_none, at) => interactions.byId(at + 1));
    const found = all.flatMap((record) => {
      // A damaged trace is stored at a rate of 0, and its verdicts say what is wrong with it.
      const damage = record?.baseRate === 0 ? verdicts.of(record.id)[0]?.reason : undefined;
      return record?.interaction ? [{ ...record.interaction, damage }] : [];
    });
    if (found.length === 0)
      throw new UsageError(`${sample.name}: no trace holds a model call. Export traces from an instrumented agent.`);
    return {
      ...sample,
      deliveries: found.map(({ damage, ...value }) => {
        const place = `trace ${value.request_id}`;
        return damage ? { place, problem: damage } : { place, value: { ...value, ...OUR_FORM } };
      }),
      // Only the labels are left to choose from: the rest needs no mapping.
      records: found.map(({ request_id, timestamp, slices, versions, metrics }) => {
        return { request_id, timestamp, input: '-', output: '-', slices, versions, metrics };
      }),
    };
  } finally {
    monitor.store.close();
    rmSync(folder, { recursive: true });
  }
}
