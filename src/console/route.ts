import { useLayoutEffect, useState } from 'preact/hooks';

export type Query = Record<string, string | string[] | null | undefined>;

export interface Route {
  /** The steps of the path after the `#`. */
  path: string[];
  params: URLSearchParams;
}

/** Empty values are left out, and a list repeats its key. */
export function withQuery(path: string, query: Query = {}): string {
  const pairs = Object.entries(query).flatMap(([key, values]) =>
    [values].flat().flatMap((value) => (value ? [[key, value]] : [])),
  );
  return pairs.length > 0 ? `${path}?${new URLSearchParams(pairs)}` : path;
}

export const href = (path: string, query?: Query): string => withQuery(`#/${path}`, query);

export function go(address: string): void {
  location.hash = address;
}

/** Goes where a slow act leads, unless the person has gone elsewhere meanwhile. */
export async function goAfter(act: Promise<string>): Promise<void> {
  const from = location.hash;
  const address = await act;
  if (location.hash === from) go(address);
}

/** Changes the view without a new entry in the history. */
export function redirect(address: string): void {
  history.replaceState(null, '', address);
  dispatchEvent(new HashChangeEvent('hashchange'));
}

export function useRoute(): Route {
  const [hash, setHash] = useState(location.hash);
  useLayoutEffect(() => {
    const follow = (): void => setHash(location.hash);
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  const [path = '', ...query] = hash.slice(1).split('?');
  return { path: path.split('/').filter(Boolean), params: new URLSearchParams(query.join('?')) };
}
