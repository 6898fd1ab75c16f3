import { writeFileSync } from 'node:fs';
import type { Config } from '../config/schema.ts';
import { YamlFile } from '../config/yaml-file.ts';
import type { Attribution } from '../domain/baseline.ts';
import { isObject } from '../domain/json.ts';
import { isoOf } from '../domain/time.ts';
import { audit } from '../monitor/audit.ts';
import type { Monitor } from '../monitor/monitor.ts';
import { loadSuite, type SuiteCase } from './suite.ts';

export function draftNamed(config: Config, id: string): SuiteCase | undefined {
  return loadSuite(config.gate.cases).cases.find((each) => each.case.id === id && each.case.status === 'draft');
}

/** Lets a draft into the gate as it stands in its file, whose comments and layout are kept. */
export function acceptDraft(monitor: Monitor, { case: draft, file, index }: SuiteCase, attribution: Attribution): void {
  const { document } = new YamlFile(file);
  const at = index === undefined ? [] : [index];
  const provenance = isObject(draft.provenance) ? draft.provenance : { source: draft.provenance ?? 'draft' };
  document.deleteIn([...at, 'status']);
  document.setIn([...at, 'provenance'], {
    ...provenance,
    accepted_by: attribution.by,
    accepted_at: isoOf(monitor.clock()),
  });
  monitor.store.write(() => {
    audit(monitor, 'cases accept', `draft ${draft.id}`, attribution);
    writeFileSync(
      file,
      /\.json$/i.test(file) ? `${JSON.stringify(document.toJS(), null, 2)}\n` : document.toString({ lineWidth: 0 }),
    );
  });
}
