import { createHash } from 'node:crypto';
import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf, UsageError } from '../domain/errors.ts';
import { CASE_FILE } from './suite.ts';

export function sha256(content: string | Buffer): string {
  return createHash('sha256').update(content).digest('hex');
}

export function requireFolder(path: string): void {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? !CASE_FILE.test(path)) return;
  throw new UsageError(`${path} is a file, and each case is written to a file of its own. Name a folder instead.`);
}

export function writeFile(path: string, text: string, { replace }: { replace: boolean }): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { flag: replace ? 'w' : 'wx' });
  } catch (error) {
    throw new UsageError(`Cannot write ${path}: ${messageOf(error)}. Choose a place where you can write.`);
  }
}
