import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse, parseAllDocuments } from 'yaml';
import { DASHBOARDS } from '../../dashboards/source/dashboards.ts';
import { loadConfig } from '../../src/config/load.ts';
import { cli } from '../support/cli.ts';
import { scratch, writeConfig } from '../support/monitor.ts';

const TOKENS = { INGEST_TOKEN: 'one', OPERATOR_TOKEN: 'two' };
const text = (path) => readFileSync(path, 'utf8');
const { services } = parse(text('deploy/compose.yaml'));

test.each(Object.entries(DASHBOARDS))('dashboards/%s.json is what `npm run dashboards` writes', (name, dashboard) => {
  expect(JSON.parse(text(`dashboards/${name}.json`))).toEqual(JSON.parse(JSON.stringify(dashboard)));
});

test.each(['deploy/shadoweval.yaml', 'deploy/kubernetes/base/shadoweval.yaml'])(
  '%s passes `check`, and has no token of its own',
  async (path) => {
    expect(loadConfig(path, TOKENS).http).toMatchObject({ host: '0.0.0.0', port: 8470 });
    expect(() => loadConfig(path, {})).toThrow('the environment has no INGEST_TOKEN');
    expect(() => loadConfig(path, { INGEST_TOKEN: 'one' })).toThrow('the environment has no OPERATOR_TOKEN');

    // Its broker exists only inside compose.
    const config = writeConfig({ ...parse(text(path)), kafka: undefined }, scratch());
    expect(await cli(['check', '--config', config], { env: TOKENS })).toMatchObject({ code: 0 });
  },
);

test('compose publishes on loopback only, mounts files that exist, and has no default secret', () => {
  const all = (key) => Object.values(services).flatMap((service) => service[key] ?? []);
  expect(new Set(all('ports').map((port) => port.split(':')[0]))).toEqual(new Set(['127.0.0.1']));
  const mounted = all('volumes').filter((volume) => volume.startsWith('.'));
  expect(mounted.filter((volume) => !existsSync(join('deploy', volume.split(':')[0])))).toEqual([]);
  const secrets = all('environment')
    .flatMap(Object.entries)
    .filter(([name]) => /TOKEN|PASSWORD/.test(name));
  expect(secrets.map(([, value]) => value)).toEqual(Array(3).fill(expect.stringMatching(/^\$\{\w+:\?/)));
});

test("the compose monitor reads the broker's address and the topic that is created", () => {
  const { brokers, topics } = loadConfig('deploy/shadoweval.yaml', TOKENS).kafka;
  expect(services.kafka.environment.KAFKA_ADVERTISED_LISTENERS).toContain(`://${brokers}`);
  expect(services.topic.command).toContain(`--topic ${topics} `);
});

test.each(['shared/monitor.yaml', 'sidecar/agent.yaml'])('%s never runs two monitors on one volume', (file) => {
  const { spec } = parseAllDocuments(text(`deploy/kubernetes/${file}`))[0].toJS();
  expect(spec).toMatchObject({ replicas: 1, strategy: { type: 'Recreate' } });
  const { containers, initContainers = [], volumes } = spec.template.spec;
  const monitor = [...containers, ...initContainers].find(({ name }) => name === 'shadoweval');
  const data = monitor.volumeMounts.find(({ mountPath }) => mountPath === '/data');
  expect(volumes.find(({ name }) => name === data.name)).toHaveProperty('persistentVolumeClaim');
});
