import { isAscii, isUtf8 } from 'node:buffer';
import type { Delivery } from '../domain/delivery.ts';
import type { RecordHead, RecordReader } from './reader.ts';

export function isAsciiText(text: string): boolean {
  return !/[^\0-\x7f]/.test(text);
}

/**
 * A record's id and slices, without decoding its text, which for Russian costs more than parsing does. No byte of a
 * longer UTF-8 character is JSON syntax, so read as Latin-1 a record has the same structure, and whatever is ASCII in
 * it is the same. Undefined if that is not enough to go by: the record must then be read properly.
 */
export function glanceAt(delivery: Delivery, reader: RecordReader): Omit<RecordHead, 'open'> | undefined {
  if (!('bytes' in delivery) || isAscii(delivery.bytes) || !isUtf8(delivery.bytes)) return undefined;
  const { place, forwardedRate, bytes } = delivery;
  const envelope = reader.head({ place, forwardedRate, text: bytes.toString('latin1') }, 0);
  return 'invalid' in envelope || !isAsciiText(envelope.requestId) ? undefined : envelope;
}
