import { UsageError } from '../../domain/errors.ts';
import { duration } from '../../domain/quantity.ts';
import { MINUTE } from '../../domain/time.ts';
import { agentRelease } from '../../gate/agent.ts';
import { type Release, recordedRelease } from '../../gate/answers.ts';
import type { Selection } from '../../gate/select.ts';
import type { Toolkit } from '../../monitor/toolkit.ts';

export interface ReleaseOptions {
  agent?: string[];
  answers?: string[];
  header?: string[];
  concurrency: number;
  timeout: string;
}

/** fetch gives up by itself after this long. */
const LONGEST_TIMEOUT = 5 * MINUTE;

function named(text: string): { name?: string; target: string } {
  const [, name, target = text] = /^([\p{L}\p{N}_.-]+)=(.+)$/su.exec(text) ?? [];
  return { name, target };
}

// A URL or a header may hold a secret, so these errors quote neither.
function urlOf(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw new UsageError('--agent: this is not an HTTP address. Give one such as http://localhost:8080/chat.');
  if (url.username || url.password) throw new UsageError('--agent: move the credentials out of the URL, to --header.');
  return url;
}

function headersOf(lines: string[] = []): Headers {
  const headers = new Headers({ 'content-type': 'application/json' });
  for (const line of lines) {
    const [, name, value] = /^([\w-]+):([ -~]*)$/.exec(line.trim()) ?? [];
    if (!name || value === undefined) throw new UsageError("--header: write 'Name: value', as one line of ASCII.");
    headers.set(name, value);
  }
  return headers;
}

export async function releasesOf(options: ReleaseOptions, toolkit: Toolkit, suite: Selection): Promise<Release[]> {
  const { data: timeout } = duration.safeParse(options.timeout);
  if (!timeout || timeout > LONGEST_TIMEOUT)
    throw new UsageError('--timeout: give a time with its unit, such as 30s, up to 5m.');
  const settings = {
    headers: headersOf(options.header),
    concurrency: options.concurrency,
    timeout: Math.ceil(timeout),
  };
  const releases = (options.agent ?? []).map(named).map(({ name, target }) => {
    const url = urlOf(target);
    return agentRelease(name ?? url.host + url.pathname, url, toolkit, settings);
  });
  for (const { name, target } of (options.answers ?? []).map(named))
    releases.push(await recordedRelease(name ?? target, target, toolkit, suite));
  if (releases.length === 0) throw new UsageError('There is no candidate to test. Give --agent URL or --answers FILE.');
  if (new Set(releases.map(({ name }) => name)).size < releases.length)
    throw new UsageError('Two candidates have one name. Name each, as in --agent small=URL --agent large=URL.');
  return releases;
}
