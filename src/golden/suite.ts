import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isSeq } from 'yaml';
import { z } from 'zod';
import { YamlFile } from '../config/yaml-file.ts';
import { UsageError } from '../domain/errors.ts';
import type { GoldenCase } from '../domain/golden-case.ts';
import { caseSchema } from './case.ts';

export interface SuiteCase {
  case: GoldenCase;
  file: string;
  /** Its position, if the file holds a list. */
  index?: number;
}

export interface Suite {
  cases: SuiteCase[];
  /** Files that could not be read, each with its line and remedy. A suite with any is not whole. */
  problems: string[];
}

export const CASE_FILE = /\.(ya?ml|json)$/i;

function casesIn(path: string): SuiteCase[] {
  const file = new YamlFile(path);
  if (!isSeq(file.document.contents)) return [{ case: file.parse(caseSchema), file: path }];
  return file.parse(z.array(caseSchema)).map((each, index) => ({ case: each, file: path, index }));
}

/** Reads one file, or every YAML and JSON file under a folder, drafts included. A path with nothing there is empty. */
export function loadSuite(path: string): Suite {
  const suite: Suite = { cases: [], problems: [] };
  if (!existsSync(path)) return suite;
  const names = statSync(path).isDirectory() ? readdirSync(path, { recursive: true, encoding: 'utf8' }) : undefined;
  const files = names
    ?.filter((name) => CASE_FILE.test(name) && !/(^|[\\/])\./.test(name))
    .map((name) => join(path, name));
  for (const file of files?.sort() ?? [path]) {
    try {
      for (const found of casesIn(file)) suite.cases.push(found);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      suite.problems.push(error.message);
    }
  }
  return suite;
}
