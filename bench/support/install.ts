import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

const run = promisify(execFile);

export const VERSIONS = { mastra: '1.85.0', phoenixEvals: '2.5.0', phoenix: '20.26.1' };

/** As in its own container. With 1.46 it fails on an import. */
const PHOENIX_PINS = ['opentelemetry-sdk==1.45.0', 'opentelemetry-exporter-otlp==1.45.0'];

/** A folder of the tests' cache, filled once. It is not filled elsewhere and renamed, since a venv cannot move. */
async function installed(name: string, install: (folder: string) => Promise<unknown>): Promise<string> {
  const folder = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'shadoweval-tests', name);
  const done = join(folder, 'installed');
  if (!existsSync(done)) {
    mkdirSync(folder, { recursive: true });
    await install(folder);
    writeFileSync(done, '');
  }
  return folder;
}

/** The folder whose node_modules holds the package. */
export function installPackage(name: string, version: string): Promise<string> {
  const quietly = ['--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
  return installed(`${name.replace('@', '').replace('/', '-')}-${version}`, (folder) =>
    run('npm', ['install', '--prefix', folder, ...quietly, `${name}@${version}`]),
  );
}

/** The Python of a venv that has the Arize Phoenix server. */
export async function installPhoenix(): Promise<string> {
  const python = (folder: string): string => join(folder, 'bin/python');
  const venv = await installed(`phoenix-${VERSIONS.phoenix}`, async (folder) => {
    // Phoenix has no build for a newer Python.
    const version = readFileSync(new URL('../peers/.python-version', import.meta.url), 'utf8').trim();
    await run(`python${version}`, ['-m', 'venv', '--clear', folder]);
    await run(python(folder), [
      '-m',
      'pip',
      'install',
      '--quiet',
      `arize-phoenix==${VERSIONS.phoenix}`,
      ...PHOENIX_PINS,
    ]);
  });
  return python(venv);
}
