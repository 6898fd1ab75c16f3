/** How many times over its limit a record may be, if all the excess is attachments. */
const ALLOWANCE = 16;
const MOST_BYTES = 64 * 2 ** 20;

/** Base64 in a data URL, or under a key that some provider keeps it under, however often the JSON was encoded. */
const PAYLOAD =
  /(;base64,|"(?:data|bytes|base64|b64_json|file_data|image|content|result)\\*"\s{0,9}:\s{0,9}\\*")[\w+/=\\-]{255}[\w+/=\\-]*[\w+/=-]/g;

/** It stands for a payload until the attachment is dropped. A record that still has it then is too large after all. */
export const PAYLOAD_MARK = 'shadoweval:payload';

/** The most that is read of one record before it is refused unseen. */
export function ceilingOf(maxBytes: number): number {
  return Math.max(maxBytes, Math.min(maxBytes * ALLOWANCE, MOST_BYTES));
}

export function withoutPayloads(json: string): string {
  return json.replace(PAYLOAD, `$1${PAYLOAD_MARK}`);
}

/** A record's text within the limit, if need be without the bytes of its attachments. Nothing, if it is too large. */
export function fitted(json: string, maxBytes: number): string | undefined {
  // No UTF-16 unit takes more than three bytes, so most records need no counting.
  const fits = (text: string): boolean => text.length * 3 <= maxBytes || Buffer.byteLength(text) <= maxBytes;
  if (fits(json)) return json;
  const lighter = json.length <= ceilingOf(maxBytes) ? withoutPayloads(json) : json;
  return fits(lighter) ? lighter : undefined;
}
