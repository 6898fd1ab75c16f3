export type FilterState = Record<
  'grader' | 'quantile' | 'outcome' | 'from' | 'to' | 'conversation' | 'text',
  string
> & {
  slice: string[];
};

export function filterOf(params: URLSearchParams): FilterState {
  const text = (name: string): string => params.get(name) ?? '';
  return {
    grader: text('grader'),
    quantile: text('quantile'),
    outcome: text('outcome'),
    from: text('from'),
    to: text('to'),
    conversation: text('conversation'),
    text: text('text'),
    slice: params.getAll('slice').filter((slice) => slice !== '' && slice !== 'all'),
  };
}
