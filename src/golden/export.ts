import { existsSync, readFileSync, statSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import type { Config } from '../config/schema.ts';
import { UsageError } from '../domain/errors.ts';
import type { GoldenCase } from '../domain/golden-case.ts';
import { isObject } from '../domain/json.ts';
import type { ExportRecord } from '../store/golden-cases.ts';
import type { Store } from '../store/store.ts';
import { caseFileName, caseText } from './case-file.ts';
import { requireFolder, sha256, writeFile } from './files.ts';
import { FILE_NAMES, type Format, render } from './formats.ts';
import { readableSuite } from './merged-suite.ts';
import { CASE_FILE, loadSuite } from './suite.ts';

export interface TakenBack {
  id: string;
  file: string;
}

export interface Exported extends TakenBack {
  /**
   * `blocked`: the file's name is taken by another case, so this one is in no file. `outdated`: the file was
   * edited, and the case has been accepted anew since.
   */
  outcome: 'written' | 'updated' | 'unchanged' | 'edited' | 'moved' | 'blocked' | 'outdated';
}

const isWithin = (path: string, folder: string): boolean => (path + sep).startsWith(folder + sep);

const acceptedAt = (golden?: GoldenCase): unknown => isObject(golden?.provenance) && golden.provenance.accepted_at;

/** `holder` is the file that has the case's id today, and `lastHash` is of what was last written to `file`. */
function outcomeFor(file: string, hash: string, holder?: string, lastHash?: string): Exported['outcome'] {
  if (holder !== undefined && holder !== file) return 'moved';
  if (!existsSync(file)) return 'written';
  const found = sha256(readFileSync(file));
  if (found === hash) return 'unchanged';
  if (found === lastHash) return 'updated';
  return (holder ?? lastHash) === undefined ? 'blocked' : 'edited';
}

/** Gives each of the database's cases a file. It replaces a file only if that holds the very bytes last written. */
export function exportFolder(path: string, config: Config, store?: Store): Exported[] {
  const folder = resolve(path);
  requireFolder(folder);
  const suite = readableSuite(isWithin(folder, config.gate.cases) ? config.gate.cases : folder);
  if (!store) return [];
  const holders = new Map(suite.map((each) => [each.case.id, each.file]));
  const inFiles = new Map(suite.map((each) => [each.case.id, each.case]));
  const keyOf = (id: string, file: string): string => `${id}\0${file}`;
  const hashes = new Map(store.goldenCases.exports().map((each) => [keyOf(each.caseId, each.path), each.hash]));
  const records: ExportRecord[] = [];
  try {
    return store.goldenCases.all().map((golden) => {
      const { id } = golden;
      const [own, text, holder] = [join(folder, caseFileName(id)), caseText(golden), holders.get(id)];
      const hash = sha256(text);
      const found = outcomeFor(own, hash, holder, hashes.get(keyOf(id, own)));
      const [kept, latest] = [acceptedAt(inFiles.get(id)), acceptedAt(golden)];
      const outcome = (found === 'edited' || found === 'moved') && kept && kept !== latest ? 'outdated' : found;
      if (outcome === 'written' || outcome === 'updated') writeFile(own, text, { replace: outcome === 'updated' });
      const file = holder ?? own;
      // Also a file that is left alone holds the case's text, and erasure must be able to name it.
      if (outcome !== 'blocked') records.push({ caseId: id, path: file, hash });
      return { id, file, outcome };
    });
  } finally {
    note(store, records);
  }
}

/** Writes the cases to one file, and returns its path. In a folder, the file gets the format's usual name. */
export function exportFile(path: string, format: Format, cases: GoldenCase[], config: Config, store?: Store): string {
  const isFolder = path.endsWith('/') || statSync(path, { throwIfNoEntry: false })?.isDirectory();
  const file = resolve(path, isFolder ? FILE_NAMES[format] : '');
  if (isWithin(file, config.gate.cases) && CASE_FILE.test(file)) {
    throw new UsageError(`${file}: the gate would read this as a golden case. Write it outside gate.cases.`);
  }
  const text = render(format, cases, config);
  writeFile(file, text, { replace: true });
  if (store) {
    const hash = sha256(text);
    const stored = cases.filter(({ id }) => store.goldenCases.byId(id));
    note(
      store,
      stored.map(({ id }) => ({ caseId: id, path: file, hash })),
    );
  }
  return file;
}

function note(store: Store, records: ExportRecord[]): void {
  store.write(() => {
    for (const record of records) store.goldenCases.noteExport(record);
  });
}

/** Exported cases that the database no longer has, with the files that still hold them. No file is ever deleted. */
export function takenBack(config: Config, store?: Store): TakenBack[] {
  const gone = store?.goldenCases.exports().filter(({ caseId }) => !store.goldenCases.byId(caseId)) ?? [];
  if (gone.length === 0) return [];
  const ids = new Set(gone.map(({ caseId }) => caseId));
  const inSuite = loadSuite(config.gate.cases).cases.map((each) => ({ id: each.case.id, file: each.file }));
  const read = new Set(inSuite.map(({ file }) => file));
  const elsewhere = gone
    .filter(({ caseId, path }) => !read.has(path) && existsSync(path) && readFileSync(path).includes(caseId))
    .map(({ caseId, path }) => ({ id: caseId, file: path }));
  return [...inSuite.filter(({ id }) => ids.has(id)), ...elsewhere];
}
