import bytes from 'bytes';

export function tooLarge(maxBytes: number): { problem: string; code: 'too_large' } {
  const problem = `the record is over the limit of ${bytes.format(maxBytes)}; shorten its history or tool results, or raise the limit`;
  return { problem, code: 'too_large' };
}
