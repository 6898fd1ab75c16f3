import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { visit } from 'yaml';
import { UsageError } from '../domain/errors.ts';
import { type Config, configSchema } from './schema.ts';
import { YamlFile } from './yaml-file.ts';

export type Environment = Record<string, string | undefined>;
/** Null leaves the section out. */
type StandIns = Partial<Record<keyof Config, object | null>>;

const VARIABLE = /\$\{([A-Za-z_]\w*)(?::-([^}]*))?\}/g;

/** After parsing, value by value, so that whatever a variable holds cannot change the file's structure. */
function expandVariables(file: YamlFile, environment: Environment): void {
  visit(file.document, {
    Scalar(_key, node) {
      if (typeof node.value !== 'string' || !node.value.includes('${')) return;
      const text = node.value.replace(VARIABLE, (_all, name: string, fallback: string | undefined) => {
        const value = environment[name] || fallback;
        if (value !== undefined) return value;
        const remedy = `Set it, or give a default: \${${name}:-value}`;
        throw new UsageError(`${file.placeAt(node.range?.[0])}: the environment has no ${name}. ${remedy}.`);
      });
      const typed = node.type === 'PLAIN' && /^(true|false|(0|[1-9]\d{0,9})(\.\d+)?)$/.test(text);
      node.value = typed ? JSON.parse(text) : text;
    },
  });
}

/** Paths are relative to the config file, wherever the command is run from. */
function anchored(config: Config, folder: string): Config {
  const ssl = config.kafka?.ssl;
  if (typeof ssl === 'object') {
    for (const file of ['ca', 'cert', 'key'] as const) ssl[file] &&= resolve(folder, ssl[file]);
  }
  // Two monitors in one group would each be given half of a topic.
  if (config.kafka) config.kafka.group ||= `shadoweval-${config.service}`;
  for (const grader of Object.values(config.graders))
    if ('file' in grader && grader.file) grader.file = resolve(folder, grader.file);
  config.mask.sought = Object.values(config.graders).flatMap((grader) => ('phrases' in grader ? grader.phrases : []));
  config.database = resolve(folder, config.database);
  config.gate.cases = resolve(folder, config.gate.cases);
  return config;
}

/** `standIns` replace the sections that a command does not use, so that it needs none of their secrets. */
export function loadConfig(path: string, environment: Environment = process.env, standIns: StandIns = {}): Config {
  if (!existsSync(path))
    throw new UsageError(
      `${path}: there is no such config. Write one with \`shadoweval init\`, or name it with --config.`,
    );
  const file = new YamlFile(path);
  for (const [section, standIn] of Object.entries(standIns)) {
    if (!file.document.has(section)) continue;
    if (standIn) file.document.set(section, file.document.createNode(standIn));
    else file.document.delete(section);
  }
  expandVariables(file, environment);
  return anchored(file.parse(configSchema), dirname(path));
}

/** For a command that calls no judge, and so must not need its secrets. Judge graders are valid only beside one. */
export const IDLE_JUDGE = { base_url: 'http://judge.invalid', model: 'none' };
