import { writeFileSync } from 'node:fs';
import type { Config } from '../config/schema.ts';
import { YamlFile } from '../config/yaml-file.ts';
import type { Signature } from '../domain/baseline.ts';
import { isObject } from '../domain/json.ts';
import { isoOf } from '../domain/time.ts';
import { loadSuite, type SuiteCase } from '../golden/suite.ts';
import type { Monitor } from '../pipeline/monitor.ts';
import { sign } from '../pipeline/sign.ts';

export function draftNamed(config: Config, id: string): SuiteCase | undefined {
  return loadSuite(config.gate.cases).cases.find((each) => each.case.id === id && each.case.status === 'draft');
}

/** Lets a draft into the gate as it stands in its file, whose comments and layout are kept. */
export function acceptDraft(monitor: Monitor, { case: draft, file, index }: SuiteCase, signature: Signature): void {
  const { document } = new YamlFile(file);
  const at = index === undefined ? [] : [index];
  const provenance = isObject(draft.provenance) ? draft.provenance : { source: draft.provenance ?? 'draft' };
  document.deleteIn([...at, 'status']);
  document.setIn([...at, 'provenance'], {
    ...provenance,
    accepted_by: signature.by,
    accepted_at: isoOf(monitor.clock()),
  });
  monitor.store.write(() => {
    sign(monitor, 'cases accept', `draft ${draft.id}`, signature);
    writeFileSync(
      file,
      /\.json$/i.test(file) ? `${JSON.stringify(document.toJS(), null, 2)}\n` : document.toString({ lineWidth: 0 }),
    );
  });
}
