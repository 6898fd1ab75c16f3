import { existsSync } from 'node:fs';
import { isSeq } from 'yaml';
import { IDLE_JUDGE, loadConfig } from '../config/load.ts';
import type { Config } from '../config/schema.ts';
import { YamlFile } from '../config/yaml-file.ts';
import { isObject } from '../domain/json.ts';

const UNUSED = { database: null, gate: null, judge: IDLE_JUDGE };

/** As written, with their variables not yet looked up. */
function ingestTokens(path: string): unknown[] {
  const file = existsSync(path) ? new YamlFile(path).document : undefined;
  const tokens = file?.getIn(['auth', 'tokens']);
  const written: unknown[] = file && isSeq(tokens) ? tokens.toJS(file) : [];
  return written.filter((token) => isObject(token) && Array.isArray(token.roles) && token.roles.includes('ingest'));
}

/** The monitor's own file, read so that a pod needs neither the judge's key nor the tokens of people. */
export function loadForwarderConfig(path: string): Config {
  const tokens = ingestTokens(path);
  // Were the others dropped with none left, the route would be open to all.
  return loadConfig(path, process.env, tokens.length > 0 ? { ...UNUSED, auth: { tokens } } : UNUSED);
}
