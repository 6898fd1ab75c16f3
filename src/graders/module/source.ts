import { existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { readText } from '../../files/text.ts';

const RELATIVE_IMPORT = /(?:from|import|require)\s*\(?\s*['"](\.{1,2}\/[^'"]+)['"]/g;
const ENDINGS = ['', '.ts', '.js', '.json', '/index.ts', '/index.js'];

/** A module's text, and that of the files it imports by a relative path: a rule moved to one of those is still its rule. */
export function sourcesOf(file: string): string[] {
  const paths = new Set([file]);
  const sources: string[] = [];
  for (const path of paths) {
    // A checkout on Windows must give the same fingerprint.
    const text = readText(path).replaceAll('\r\n', '\n');
    sources.push(text);
    for (const [, specifier = ''] of text.matchAll(RELATIVE_IMPORT)) {
      const base = resolve(dirname(path), specifier);
      const spellings = [...ENDINGS.map((ending) => base + ending), base.replace(/\.js$/, '.ts')];
      const found = spellings.find((each) => existsSync(each) && statSync(each).isFile());
      if (found) paths.add(found);
    }
  }
  return sources;
}
