import { isUtf8 } from 'node:buffer';
import { accessSync, readFileSync } from 'node:fs';
import { getSystemErrorMap } from 'node:util';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { messageOf, UsageError } from './errors.ts';

export const NOT_UTF8 = 'the text is not UTF-8; save the file as UTF-8 (in Excel, "CSV UTF-8")';

/** A line that begins with this is not blank, which can be told without decoding it. */
export const OPENING_BRACE = 0x7b;

/** The encoding that a byte-order mark names, else UTF-8. Code pages are not guessed: a wrong guess garbles text unseen. */
export function encodingOf(head: Uint8Array): string {
  return getBOMEncoding(head) ?? 'utf-8';
}

/** The text, or nothing if the bytes are not UTF-8. */
export function utf8(bytes: Buffer): string | undefined {
  return isUtf8(bytes) ? bytes.toString() : undefined;
}

/** Reads a small file whole, such as the config or a golden case. */
export function readText(path: string): string {
  try {
    const bytes = readFileSync(path);
    return new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
  } catch (error) {
    throw unreadable(path, error);
  }
}

export function requireReadable(path: string): void {
  try {
    if (path !== '-') accessSync(path);
  } catch (error) {
    throw unreadable(path, error);
  }
}

export function unreadable(path: string, error: unknown): UsageError {
  const { code = '', errno = 0 } = error as NodeJS.ErrnoException;
  let cause = messageOf(error);
  if (code === 'ERR_ENCODING_INVALID_ENCODED_DATA') cause = NOT_UTF8;
  else if (code.startsWith('Z_')) cause = 'the gzip data is cut short or damaged; copy or compress the file again';
  else if (errno !== 0)
    cause = `${getSystemErrorMap().get(errno)?.[1] ?? code}; give the path of a file that you can read`;
  return new UsageError(`${path}: ${cause}`);
}
