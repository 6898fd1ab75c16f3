import { isAbsent } from './values.ts';

/** What a database or pandas writes into a cell that has no value. */
export const NULL_CELL = /^(NULL|\\N|nan|NaN|<NA>)$/;
const ERROR_KEY = /^(err|error|exception)([_ .]?(str|message|msg|text|code|type|class))?$/i;
const STATUS_KEY = /^((http|response)[_ .]?)?status([_ .]?code)?$/i;
const FAILED_STATUS = /^(error|errored|fail|failed|failure|time[d_ ]{0,2}out|[45]\d\d)$/i;

export function isBlank(value: unknown): boolean {
  if (isAbsent(value)) return true;
  if (typeof value === 'object') return Object.keys(value).length === 0;
  const text = String(value).trim();
  return /^(|\{\}|\[\]|null|None)$/.test(text) || NULL_CELL.test(text);
}

/** A log keeps a row for a request that failed, with nothing where the reply would be and the cause beside it. */
export function failedRequest(record: Record<string, unknown>, output: unknown): string | undefined {
  if (!isBlank(output)) return undefined;
  const hasFailed = Object.entries(record).some(([key, cell]) =>
    STATUS_KEY.test(key)
      ? typeof cell !== 'object' && FAILED_STATUS.test(String(cell))
      : ERROR_KEY.test(key) &&
        !isBlank(cell) &&
        (typeof cell === 'object' || !/^(false|0|no|ok|-)$/i.test(String(cell))),
  );
  return hasFailed
    ? 'the record has no reply, and its own error or status says that the request failed, so there is nothing to grade'
    : undefined;
}
