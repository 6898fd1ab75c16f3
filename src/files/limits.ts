import bytes from 'bytes';

export function tooLarge(maxBytes: number): string {
  return `the record is over the limit of ${bytes.format(maxBytes)}; shorten its history or tool results, or raise the limit`;
}
